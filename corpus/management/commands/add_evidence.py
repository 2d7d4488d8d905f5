from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from corpus.evidence.documents import add_contents, checked_contents
from corpus.files.archives import members_at
from corpus.files.options import ReadingCommand
from corpus.projects import find_or_create_project
from jobs.storage import typed_path


class Command(ReadingCommand):
    help = "Add pages, tables, zips or folders to a project's evidence library."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--project", required=True, metavar="NAME", help="created if it is new")
        parser.add_argument(
            "--skip-bad-rows", action="store_true", help="add what can be read, and list the rest"
        )

    def handle(self, *args: Any, **given: Any) -> None:
        read = [
            checked_contents(
                members_at(typed_path(path)),
                path.name or str(path),
                skip_bad_rows=given["skip_bad_rows"],
                on_progress=self.show_progress,
            )
            for path in given["files"]
        ]
        project = find_or_create_project(given["project"])
        for path, contents in zip(given["files"], read, strict=True):
            added = add_contents(project, contents, self.show_progress)
            self.stdout.write(f"{path}: {added}")
            for problem in added.skipped:
                self.note(f"Skipped {problem}")
