from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone

from factcheck_site.backups.making import back_up
from jobs.commands import FactcheckCommand
from jobs.errors import UserError
from jobs.storage import storage_place


class Command(FactcheckCommand):
    help = "Write the database, models and uploads to one archive. The site may be running."
    requires_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            nargs="?",
            type=Path,
            default=Path(),
            help="the archive, or a folder for one named by the time (default: this folder)",
        )

    def handle(self, *, file: Path, **_: Any) -> None:
        if file.is_dir():
            file /= f"factcheck-{timezone.localtime():%Y%m%d-%H%M%S}.zip"
        manifest, lacking = back_up(file, self.show_progress)
        self.stdout.write(str(file))
        if lacking:
            raise UserError(
                f"The backup was written, but without the files of model {', '.join(lacking)}, "
                f"which are not in {storage_place()}. Check FACTCHECK_STORAGE on this machine."
            )
        self.note(f"Backed up {manifest}. Keep it private: it holds sign-ins and all your texts.")
