"""A report as a stream of bytes, in each format."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from django.db.models import Count, QuerySet
from django.http import StreamingHttpResponse
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header

from annotations.models import Verdict
from corpus.files.writing import csv_chunks, encoded, json_array_chunks
from corpus.models import Project
from verification.reports.findings import Finding, finding

CSV_COLUMNS = (
    *("verdict", "reason", "claim", "sentence", "url", "paper", "paper_notice"),
    *("deciding_passage", "score", "basis", "model"),
    *("article", "article_url", "publisher", "published_on"),
)
CAVEAT = "“Unsupported” means not supported by the cited abstract. It does not mean false."


@dataclass(frozen=True)
class Report:
    title: str
    verdicts: QuerySet[Verdict]

    def findings(self) -> Iterator[Finding]:
        return map(finding, self.verdicts.iterator(chunk_size=500))

    def counts(self) -> dict[str, int]:
        counted = dict(self.verdicts.order_by().values_list("label").annotate(Count("pk")))
        return {label: counted.get(label, 0) for label in Verdict.Label.values}

    def summary(self) -> str:
        return ", ".join(f"{count} {label}" for label, count in self.counts().items())


def as_json(report: Report) -> Iterable[bytes]:
    records = (found.as_record() for found in report.findings())
    return chain([b'{"claims": '], json_array_chunks(records), [b"}\n"])


def as_csv(report: Report, *, bom: bool = True) -> Iterable[bytes]:
    return csv_chunks(CSV_COLUMNS, map(_csv_row, report.findings()), bom=bom)


def as_html(report: Report) -> Iterable[bytes]:
    context = {"report": report, "caveat": CAVEAT}
    return encoded([render_to_string("verification/report_document.html", context)])


def as_text(report: Report) -> Iterable[bytes]:
    lines = chain([report.title, ""], chain.from_iterable(map(_text_lines, report.findings())))
    return encoded(f"{_printable(line)}\n" for line in chain(lines, [report.summary(), CAVEAT]))


WRITERS: dict[str, tuple[Callable[[Report], Iterable[bytes]], str]] = {
    "text": (as_text, "text/plain; charset=utf-8"),
    "json": (as_json, "application/json"),
    "csv": (as_csv, "text/csv; charset=utf-8"),
    "html": (as_html, "text/html; charset=utf-8"),
}


def for_a_pipe(report: Report, format_name: str) -> Iterable[bytes]:
    """The byte-order mark that Excel needs would spoil a script's first column name."""
    return as_csv(report, bom=False) if format_name == "csv" else WRITERS[format_name][0](report)


def download(
    project: Project, verdicts: QuerySet[Verdict], format_name: str
) -> StreamingHttpResponse:
    write, content_type = WRITERS[format_name]
    name = f"{project.slug}-report.{'txt' if format_name == 'text' else format_name}"
    return StreamingHttpResponse(
        write(Report(project.name, verdicts)),
        content_type=content_type,
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _csv_row(found: Finding) -> list[object]:
    record, deciding = found.as_record(), found.deciding
    paper, article = record["paper"] or {}, record["article"]
    return [
        *(record[key] for key in ("verdict", "reason", "text", "sentence", "url")),
        *(paper.get(key) for key in ("title", "notice")),
        *((deciding.passage.text, deciding.score) if deciding else (None, None)),
        *(record[key] for key in ("basis", "model")),
        *(article[key] for key in ("title", "url", "publisher", "published_on")),
    ]


def _text_lines(found: Finding) -> Iterator[str]:
    verdict, deciding = found.verdict, found.deciding
    paper = verdict.citation.paper if verdict.citation else None
    fields = {
        verdict.label.upper(): str(verdict.claim or verdict.sentence),
        "  cites": str(verdict.citation or ""),
        "  notice": paper.get_notice_display() if paper else "",
        "  why": found.explanation,
        "  evidence": f"{deciding.passage} ({deciding.score:.1f} of 5)" if deciding else "",
    }
    for label, text in fields.items():
        yield from textwrap.wrap(
            text,
            100,
            initial_indent=f"{label:13}",
            subsequent_indent=" " * 13,
            break_long_words=False,
            break_on_hyphens=False,
        )
    yield ""


def _printable(line: str) -> str:
    """An article's text must not carry escape sequences to a terminal."""
    return "".join(char if char.isprintable() else " " for char in line)
