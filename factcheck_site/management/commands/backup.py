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
            default=".",
            help="the archive, or a folder for one named by the time (default: this folder)",
        )

    def handle(self, *, file: str, **_: Any) -> None:
        archive = _archive_at(file)
        manifest, lacking = back_up(archive, self.show_progress)
        self.stdout.write(str(archive))
        if lacking:
            raise UserError(
                f"The backup was written, but without the files of model {', '.join(lacking)}, "
                f"which are not in {storage_place()}. Check FACTCHECK_STORAGE on this machine."
            )
        self.note(f"Backed up {manifest}. Keep it private: it holds sign-ins and all your texts.")


def _archive_at(place: str) -> Path:
    path = Path(place)
    if path.is_dir():
        return path / f"factcheck-{timezone.localtime():%Y%m%d-%H%M%S}.zip"
    # Were a folder meant, each night's backup would replace the last.
    if place.endswith("/") or (not path.suffix and path.is_file() and path.stat().st_size):
        raise UserError(f"{place} is not a folder. Make one, or give a name that ends in .zip.")
    return path
