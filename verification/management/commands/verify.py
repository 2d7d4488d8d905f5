from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from corpus.files.papers import read_papers
from corpus.reading import read_source
from jobs.commands import FactcheckCommand, read_file
from verification.checks import NO_LINKS, checked_now, citations_of
from verification.reports.article import verdicts_of
from verification.reports.formats import WRITERS, Report, for_a_pipe


class Command(FactcheckCommand):
    help = "Check one article, with no server running. Nothing is added to any project."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", help="a URL, or an HTML, Markdown or text file")
        parser.add_argument("--papers", type=Path, help="abstracts: JSON lines, CSV or PubMed XML")
        parser.add_argument("--offline", action="store_true", help="ask no paper service")
        parser.add_argument("--format", choices=WRITERS, default="text")

    def handle(self, *, source: str, papers: Path | None, offline: bool, **options: Any) -> None:
        settings.OFFLINE |= offline
        draft = read_source(source)
        library = read_papers(read_file(papers), papers.name) if papers else []
        with checked_now(
            draft, library, offline=settings.OFFLINE, on_progress=self.show_progress
        ) as article:
            if not citations_of(article).exists():
                self.note(NO_LINKS)
            self.emit(for_a_pipe(Report(str(article), verdicts_of(article)), options["format"]))
