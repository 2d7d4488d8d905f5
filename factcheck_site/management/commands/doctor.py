from argparse import ArgumentParser
from typing import Any

from factcheck_site.diagnosis import PARTS, USUAL_PARTS, diagnose
from jobs.commands import FactcheckCommand
from jobs.errors import UserError


class Command(FactcheckCommand):
    help = "Test the database, the storage, the workers, the active models, services and mail."
    requires_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--only",
            nargs="+",
            choices=PARTS,
            default=USUAL_PARTS,
            help="gpu runs only if named: it trains and serves tiny models on FACTCHECK_DEVICE",
        )

    def handle(self, *, only: list[str], **_: Any) -> None:
        failed = []
        for result in diagnose(only, self.show_progress):
            state = "ok" if result.ok else "FAILED"
            self.stdout.write(f"{state:8}{result.name:20} {result.detail}")
            if not result.ok:
                failed.append(result.name)
        if failed:
            raise UserError(f"These need attention: {', '.join(failed)}.")
