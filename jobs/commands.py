import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from jobs.clearance import Clearance, clearance
from jobs.database import prepare_database
from jobs.errors import UserError
from ml.errors import ModelError
from ml.progress import Progress

PROGRESS_EVERY_SECONDS = 5


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error


class FactcheckCommand(BaseCommand):
    """Sets up an empty home, and ends with a plain message on a fault that the user can mend."""

    requires_system_checks: list[str] = []
    requires_database = True
    suppressed_base_arguments = {"--settings", "--pythonpath", "--no-color", "--force-color"}
    _last_progress = ("", 0.0)

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.requires_database:
                prepare_database()
            with clearance(Clearance.UNDECLARED):
                return self.run(*args, **options)
        except (UserError, ModelError) as error:
            raise CommandError(str(error)) from error

    def run(self, *args: Any, **options: Any) -> Any:
        """For a subclass to wrap, with the database ready and its faults reported."""
        return super().execute(*args, **options)

    def emit(self, chunks: Iterable[bytes], file: Path | None = None) -> None:
        """Write data byte for byte, to a file or else to standard output."""
        if file:
            try:
                with file.open("wb") as opened:
                    opened.writelines(chunks)
            except OSError as error:
                raise UserError(f"Cannot write {file}: {error.strerror}.") from error
            return
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()

    def note(self, message: str) -> None:
        """Tell the user something on standard error, which keeps standard output for data."""
        self.stderr.write(message, style_func=str)

    def show_progress(self, progress: Progress) -> None:
        """Note each new stage, and every few seconds how far it has come."""
        stage, noted_at = self._last_progress
        if progress.stage != stage or time.monotonic() - noted_at > PROGRESS_EVERY_SECONDS:
            self._last_progress = (progress.stage, time.monotonic())
            count = f" ({progress.done}/{progress.total})" if progress.total else ""
            self.note(f"{progress.message or progress.stage}{count}")
