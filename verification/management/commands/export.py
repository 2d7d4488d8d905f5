from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from annotations.interchange import exporting
from corpus.models import Project
from corpus.projects import find_project
from jobs.commands import FactcheckCommand
from jobs.errors import UserError
from verification.reports.filters import VERDICT_CHOICES, VerdictFilter
from verification.reports.findings import current_verdicts
from verification.reports.formats import WRITERS, Report, for_a_pipe

FORMATS = {**exporting.FORMATS, "report": list(WRITERS)}
DEFAULT_FORMATS = {"sentences": "jsonl", "annotations": "jsonl", "report": "csv"}


class Command(FactcheckCommand):
    help = "Write a project's sentences, annotations or report to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("what", choices=FORMATS)
        add("--project", required=True)
        add("--format", help="; ".join(f"{w}: {', '.join(f)}" for w, f in FORMATS.items()))
        add("--only", choices=exporting.SCOPES, default="all", help="which annotations")
        add(
            "--verdict",
            choices=dict(VERDICT_CHOICES),
            help="which claims of the report; “decided” is the supported and unsupported ones",
        )
        add("--output", type=Path, help="write to this file instead")

    def handle(self, *, what: str, output: Path | None, **options: Any) -> None:
        project = find_project(options["project"])
        format_name = options["format"] or DEFAULT_FORMATS[what]
        if format_name not in FORMATS[what]:
            raise UserError(f"The formats for {what} are: {', '.join(FORMATS[what])}.")
        chunks: Iterable[bytes]
        if what == "report":
            report = self._report(project, options["verdict"])
            chunks = WRITERS[format_name][0](report) if output else for_a_pipe(report, format_name)
        else:
            made = exporting.export(project, what, format_name, only=options["only"])
            self.note("\n".join(made.notes))
            chunks = made.chunks
        self.emit(chunks, output)

    def _report(self, project: Project, verdict: str | None) -> Report:
        chosen = VerdictFilter({"verdict": verdict}, current_verdicts(project))
        report = Report(project.name, chosen.qs)
        self.note(f"The report holds {report.summary()}.")
        return report
