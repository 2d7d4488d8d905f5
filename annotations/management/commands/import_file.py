import sys
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from annotations.interchange.detection import FORMATS
from annotations.interchange.importing import ImportOptions, import_path
from corpus.files.options import ReadingCommand
from jobs.models import Job
from jobs.storage import typed_path

INTERRUPTED = (
    "Interrupted. Whatever was stored so far stays. Run the same command again to add the rest."
)


def field_and_column(text: str) -> tuple[str, str]:
    field, equals, column = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write it as FIELD=COLUMN, such as text=Sentence")
    return field.strip().lower(), column


class Command(ReadingCommand):
    help = "Import sentences, papers, annotations or articles from a file, a zip or a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--project", required=True, metavar="NAME", help="created if it is new")
        parser.add_argument("--format", choices=FORMATS, default="", help="default: detected")
        parser.add_argument(
            "--map",
            action="append",
            type=field_and_column,
            default=[],
            metavar="FIELD=COLUMN",
            help="which column holds a field; repeat it for each",
        )
        parser.add_argument("--sheet", default="", help="the sheet of a workbook to read")
        parser.add_argument(
            "--label", action="append", default=[], help="a span label that marks claims"
        )
        parser.add_argument(
            "--annotator", default="", help="who answered, if the file does not say"
        )
        parser.add_argument(
            "--skip-bad-rows", action="store_true", help="import the good rows, and list the rest"
        )

    def handle(self, *args: Any, **given: Any) -> None:
        options = ImportOptions(
            format=given["format"],
            columns=dict(given["map"]),
            sheet=given["sheet"],
            labels=tuple(given["label"]),
            annotator=given["annotator"],
            skip_bad_rows=given["skip_bad_rows"],
            encoding=given["encoding"],
        )
        path = typed_path(given["file"])
        try:
            summary = import_path(given["project"], path, options, self.progress)
        except KeyboardInterrupt:
            self.progress(0, 0, "")
            self.note(INTERRUPTED)
            raise
        self.progress(0, 0, "")
        self.stdout.write(summary.headline)
        for line in [*summary.notes, *(f"Skipped {problem}" for problem in summary.skipped)]:
            self.note(line)
        if any(job.lacks_worker for job in Job.objects.filter(state=Job.State.QUEUED)[:5]):
            self.note("Look-ups and suggestions are queued, and run once `factcheck serve` does.")

    def progress(self, done: int, total: int, message: str) -> None:
        if sys.stderr.isatty():
            self.stderr.write(f"\r\x1b[K{message}", style_func=str, ending="")
