"""The report on one article or on several, as `verify` prints it."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from corpus.models import Article
from corpus.text import storable
from jobs.errors import UserError
from verification.reports.article import verdicts_in
from verification.reports.coverage import coverage_of
from verification.reports.formats import WRITERS, for_a_pipe
from verification.reports.report import Report, Story, report_on

T = TypeVar("T")


class Batch:
    """The sources of one run. Among several, a bad one is noted and the others go on."""

    def __init__(self, sources: Sequence[str]) -> None:
        self.sources = list(dict.fromkeys(sources))
        self.errors: dict[str, str] = {}

    def each(self, step: Callable[[str], T]) -> dict[str, T]:
        """Take one step with each source that has not failed yet."""
        done = {}
        for source in self.sources:
            try:
                if source not in self.errors:
                    done[source] = step(source)
            except UserError as error:
                if len(self.sources) == 1:
                    raise
                self.errors[source] = str(error)
        return done

    def named(self, source: str, note: str) -> str:
        return note if len(self.sources) == 1 else f"{source}: {note}"

    def stories(self, articles: Mapping[str, Article]) -> list[Story]:
        return [
            Story(storable(source), articles.get(source), storable(self.errors.get(source, "")))
            for source in self.sources
        ]


def check_output(output: Path | None, format_name: str, given: Sequence[str | Path]) -> None:
    """Refuse before a long check what would fail after it, or would cost the user a file."""
    if output is None:
        if format_name == "docx" and sys.stdout.isatty():
            raise UserError("A Word file cannot be shown in a terminal. Add --output FILE.")
    elif not output.parent.is_dir():
        raise UserError(f"Cannot write {output}: its folder does not exist.")
    elif os.path.realpath(output) in map(os.path.realpath, given):
        raise UserError(f"{output} is one of the files to be read. Give --output another name.")


def written(report: Report, format_name: str, output: Path | None) -> Iterable[bytes]:
    return WRITERS[format_name].write(report) if output else for_a_pipe(report, format_name)


def article_report(article: Article, format_name: str) -> Iterable[bytes]:
    return for_a_pipe(report_on(article), format_name)


def joint_report(stories: Sequence[Story]) -> Report:
    """One file's own report, or else the claims of all the files in their order."""
    if len(stories) == 1 and stories[0].report:
        return stories[0].report
    articles = [story.article for story in stories if story.article]
    title, verdicts = f"{len(stories)} articles", verdicts_in(articles)
    return Report(title, verdicts, stories=stories, coverage=coverage_of(*articles))
