from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from factcheck_site.backups.restoring import restore
from jobs.commands import FactcheckCommand


class Command(FactcheckCommand):
    help = "Bring back all that a backup holds, into SQLite or PostgreSQL. Stop the site first."
    requires_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="an archive that `backup` wrote")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="delete the data, models and uploads that are here",
        )

    def handle(self, *, file: Path, replace: bool, **_: Any) -> None:
        manifest = restore(file, self.show_progress, replace=replace)
        self.note(f"Restored {manifest}, as of {manifest.created_at}.")
