from argparse import ArgumentParser
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from annotations.interchange import exporting
from corpus.models import Project
from corpus.projects import find_project
from jobs.commands import FactcheckCommand
from jobs.errors import UserError
from verification.reports.claim_review import publishable
from verification.reports.filters import VerdictFilter
from verification.reports.formats import WRITERS
from verification.reports.printing import written
from verification.reports.queries import current_verdicts
from verification.reports.report import Report, filtered_report

FORMATS = {**exporting.FORMATS, "report": list(WRITERS)}
DEFAULT_FORMATS = {"sentences": "jsonl", "annotations": "jsonl", "report": "csv"}
SITE = "http://127.0.0.1:8000"
FILTER_HELP = {
    "verdict": "“decided” is the supported and unsupported ones",
    "publisher": "part of its name",
    "since": "the earliest date of the article, as 2031-01-31",
    "until": "the latest date of the article",
    "q": "words in the sentence, or in the title of the article or the paper",
    "article": "its id",
}


class Command(FactcheckCommand):
    help = "Write a project's sentences, annotations or report to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("what", choices=FORMATS)
        add("--project", required=True)
        add("--format", help="; ".join(f"{w}: {', '.join(f)}" for w, f in FORMATS.items()))
        add(
            "--only", choices=exporting.SCOPES, default="all", help="which annotations or sentences"
        )
        filters = parser.add_argument_group("which claims of the report").add_argument
        for name, each in VerdictFilter.base_filters.items():
            choices = [value for value, _ in each.extra.get("choices", [])] or None
            option = "--text" if name == "q" else f"--{name}"
            filters(option, dest=name, choices=choices, help=FILTER_HELP.get(name))
        add(
            "--site", default=SITE, help="where the team reaches Factcheck, for ClaimReview's links"
        )
        add("--output", type=Path, help="write to this file instead")

    def handle(self, *, what: str, output: Path | None, **options: Any) -> None:
        project = find_project(options["project"])
        format_name = options["format"] or DEFAULT_FORMATS[what]
        if format_name not in FORMATS[what]:
            raise UserError(f"The formats for {what} are: {', '.join(FORMATS[what])}.")
        chunks: Iterable[bytes]
        if what == "report":
            report = self._report(project, options)
            chunks = written(report, format_name, output)
        else:
            made = exporting.export(project, what, format_name, only=options["only"])
            self.note("\n".join(made.notes))
            chunks = made.chunks
        self.emit(chunks, output)

    def _report(self, project: Project, options: dict[str, Any]) -> Report:
        chosen = VerdictFilter(options, current_verdicts(project))
        for name, problems in chosen.errors.items():
            raise UserError(f"--{name}: {problems[0]} See `export --help`.")
        report = filtered_report(project, chosen, options["site"].rstrip("/"))
        if options["format"] == "claimreview":
            report = replace(report, verdicts=publishable(report.verdicts))
            self.note("ClaimReview holds only the verdicts that a reviewer confirmed.")
        self.note(f"The report holds {report.summary()}.")
        return report
