"""A report as a stream of bytes, in each format."""

import json
import textwrap
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import PurePath
from typing import NamedTuple

from django.http import HttpRequest, StreamingHttpResponse
from django.template.loader import get_template, render_to_string
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from corpus.files.writing import encoded, json_array_chunks
from corpus.models import Article, Project, WordFile
from ml.papers import FULL_TEXT
from verification.reports.article_verdict import ArticleVerdict
from verification.reports.claim_review import as_claim_reviews
from verification.reports.filters import VerdictFilter
from verification.reports.findings import Finding
from verification.reports.report import Report, Story, filtered_report
from verification.reports.sign_off import SignOff
from verification.reports.tables import as_csv, as_xlsx
from verification.templatetags.figures import weight

CLAIMS_GO_HERE = "<!-- claims -->"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


def as_json(report: Report) -> Iterable[bytes]:
    records = (found.as_record() for found in report.findings())
    about = {"caveat": report.caveat, **_as_a_whole(report)}
    if report.stories:
        about["articles"] = [_story_record(story) for story in report.stories]
    opening = json.dumps(about, ensure_ascii=False).removesuffix("}") + ', "claims": '
    return chain([opening.encode()], json_array_chunks(records), [b"}\n"])


def as_html(report: Report) -> Iterable[bytes]:
    context = {"report": report, "caveat": report.caveat}
    head, tail = render_to_string("verification/report_document.html", context).split(
        CLAIMS_GO_HERE
    )
    entry = get_template("verification/report_entry.html")
    entries = (entry.render({"finding": it, "verdict": it.verdict}) for it in report.findings())
    return encoded(chain([head], entries, [tail]))


def as_text(report: Report) -> Iterable[bytes]:
    lines = _lines_of_stories(report) if report.stories else _lines_of_report(report)
    return encoded(f"{printable(line)}\n" for line in lines)


def as_docx(report: Report) -> Iterable[bytes]:
    from verification.reports.word.writing import commented_file  # python-docx is slow to load.

    return [commented_file(report)]


class Writer(NamedTuple):
    write: Callable[[Report], Iterable[bytes]]
    content_type: str
    extension: str


WRITERS = {
    "text": Writer(as_text, "text/plain; charset=utf-8", "txt"),
    "json": Writer(as_json, "application/json", "json"),
    "csv": Writer(as_csv, "text/csv; charset=utf-8", "csv"),
    "html": Writer(as_html, "text/html; charset=utf-8", "html"),
    "xlsx": Writer(as_xlsx, XLSX, "xlsx"),
    "docx": Writer(as_docx, DOCX, "docx"),
    "claimreview": Writer(as_claim_reviews, "application/ld+json", "jsonld"),
}


def for_a_pipe(report: Report, format_name: str) -> Iterable[bytes]:
    """The report with no byte-order mark, which would spoil a script's first column name."""
    return as_csv(report, bom=False) if format_name == "csv" else WRITERS[format_name].write(report)


def download(
    request: HttpRequest, project: Project, chosen: VerdictFilter, format_name: str
) -> StreamingHttpResponse:
    writer = WRITERS[format_name]
    site = request.build_absolute_uri("/").rstrip("/")
    report = filtered_report(project, chosen, site)
    stem = f"{project.slug}-report"
    if format_name == "docx" and report.article:
        stem = f"{_name_of_draft(report.article)}-checked"
    name = f"{stem}.{writer.extension}"
    return StreamingHttpResponse(
        writer.write(report),
        content_type=writer.content_type,
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _name_of_draft(article: Article) -> str:
    file_name = WordFile.objects.filter(article=article).values_list("name", flat=True).first()
    name = slugify(PurePath(file_name or "").stem or article.title, allow_unicode=True)
    return name.removesuffix("-checked")[:60] or "story"


def _as_a_whole(report: Report | None) -> dict[str, object]:
    signed, whole = (report.sign_off, report.article_verdict) if report else (None, None)
    return {
        "sign_off": signed and signed.as_record(),
        "coverage": report and report.coverage and report.coverage.as_record(),
        "article_verdict": whole and whole.as_record(),
        "references": [each.as_record() for each in report.references] if report else [],
    }


def _story_record(story: Story) -> dict[str, object]:
    known = {"source": story.source, "id": story.article and story.article.pk}
    return {**known, "error": story.error or None, **_as_a_whole(story.report)}


def _lines_of_report(report: Report) -> Iterator[str]:
    yield from (report.title, *report.filters, "")
    for found in report.findings():
        yield from _text_lines(found)
    for listed in report.references:
        outcome = f"{listed.heading}. {listed.explanation}"
        yield from _labelled([("LISTED", listed.citation.reference), ("  outcome", outcome)])
    yield from report.coverage_lines
    yield from (report.summary(), report.caveat)
    if report.article_verdict:
        yield from _article_lines(report.article_verdict)
    if report.sign_off:
        yield from _sign_off_lines(report.sign_off)


def _lines_of_stories(report: Report) -> Iterator[str]:
    for story in report.stories:
        if story.report:
            yield from (f"==> {story.source} <==", *_lines_of_report(story.report), "")
    yield from report.sign_off_lines


def _sign_off_lines(signed: SignOff) -> Iterator[str]:
    yield ""
    yield from textwrap.wrap(
        signed.summary, 100, initial_indent="SIGN-OFF".ljust(13), subsequent_indent=" " * 13
    )
    for obstacle in signed.obstacles:
        claim = textwrap.shorten(f"{obstacle.why.label}: {obstacle.text}", 85, placeholder="…")
        yield f"{'-':>14} {claim}"


def _text_lines(found: Finding) -> Iterator[str]:
    verdict, deciding, citation = found.verdict, found.deciding, found.verdict.citation
    score = f" ({found.score:.1f} of 5)" if found.score else ""
    is_against = found.is_against
    fields = [
        (verdict.label.upper(), str(verdict.claim or verdict.sentence)),
        ("  cites", (citation and citation.url) or str(found.paper or "")),
        ("  reference", citation.reference if citation else ""),
        ("  study", " · ".join(found.study.parts.values()) or found.study_type),
        ("  why", f"{found.explanation} {found.decision}"),
        ("  against", str(deciding.passage) if deciding and is_against else ""),
        ("  evidence", f"{deciding.passage}{score}" if deciding and not is_against else ""),
        (
            "  source",
            deciding.passage.source_url or deciding.passage.source_title if deciding else "",
        ),
        ("  where", deciding.place if deciding and found.read == FULL_TEXT else ""),
        ("  since", str(verdict.opposing or "")),
        *(("  flag", f"{flag['kind']}: {flag['detail']}") for flag in verdict.flags),
        ("  found", citation.doubt if citation else ""),
        ("  note", verdict.note),
        ("  accepted", found.acceptance),
    ]
    return _labelled(fields)


def _labelled(fields: Iterable[tuple[str, str]]) -> Iterator[str]:
    for label, text in fields:
        yield from textwrap.wrap(
            text,
            100,
            initial_indent=f"{label:13}",
            subsequent_indent=" " * 13,
            break_long_words=False,
            break_on_hyphens=False,
        )
    yield ""


def _article_lines(verdict: ArticleVerdict) -> Iterator[str]:
    yield ""
    yield from textwrap.wrap(
        verdict.summary, 100, initial_indent="ARTICLE".ljust(13), subsequent_indent=" " * 13
    )
    for term in verdict.terms:
        if term.contribution:
            claim = textwrap.shorten(str(term.verdict.claim), 87, placeholder="…")
            yield f"{weight(term.contribution):>11}  {claim}"
    total = weight(verdict.total)
    yield f"{total:>11}  in all. Below zero supports the article; above, it is refuted."


def printable(line: str) -> str:
    """The text without control characters, which a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in line)
