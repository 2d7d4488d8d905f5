from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.files.archives import members_at
from corpus.files.problems import PROBLEMS_LISTED
from corpus.notices.retraction_watch import load
from jobs.commands import FactcheckCommand
from jobs.storage import typed_path


class Command(FactcheckCommand):
    help = "Load Retraction Watch's CSV, and flag the claims that rest on its papers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **_: Any) -> None:
        loaded = load(members_at(typed_path(file)), self.show_progress)
        self.stdout.write(str(loaded))
        for problem in loaded.skipped[:PROBLEMS_LISTED]:
            self.note(f"Skipped {problem}")
