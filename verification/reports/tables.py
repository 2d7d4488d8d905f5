"""A report as a spreadsheet: a row for each claim."""

from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from corpus.files.writing import CHUNK_BYTES, csv_chunks, spreadsheet_safe
from corpus.text import storable
from verification.reports.article_verdict import contribution_of
from verification.reports.findings import Finding
from verification.reports.report import Report

NARROW, WIDE = 14, 50
COLUMNS = {
    **dict.fromkeys(["verdict", "reason"], NARROW),
    **dict.fromkeys(["claim", "sentence", "meaning", "deciding_passage"], WIDE),
    **dict.fromkeys(["score", "confirmed_by_a_person", "flags"], NARROW),
    **dict.fromkeys(["flag_details", "url", "paper"], WIDE),
    **dict.fromkeys(["paper_notice", "study_type"], NARROW),
    "passage_source": WIDE,
    **dict.fromkeys(["basis", "decided_by", "decided_at"], NARROW),
    "note": WIDE,
    **dict.fromkeys(["needs_review", "confidence", "contribution"], NARROW),
    **dict.fromkeys(["model", "article", "article_url"], WIDE),
    **dict.fromkeys(["publisher", "published_on", "read"], NARROW),
    "passage_place": WIDE,
    "origin": NARROW,
}

WRAPPED = Alignment(wrap_text=True, vertical="top")


def as_csv(report: Report, *, bom: bool = True) -> Iterable[bytes]:
    return csv_chunks(list(_columns(report)), _rows(report), bom=bom)


def as_xlsx(report: Report) -> Iterator[bytes]:
    """A workbook cannot be written forwards, so its rows wait on disk."""
    book = Workbook(write_only=True)
    claims, about = book.create_sheet("Claims"), book.create_sheet("About")
    claims.freeze_panes = "A2"
    for number, (name, width) in enumerate(_columns(report).items(), 1):
        claims.column_dimensions[get_column_letter(number)].width = max(width, len(name) + 2)
    header = [_cell(claims, name) for name in _columns(report)]
    for cell in header:
        cell.font = Font(bold=True)
    claims.append(header)
    for row in _rows(report):
        claims.append([_cell(claims, value) for value in row])
    about.column_dimensions["A"].width = 2 * WIDE
    whole = [report.article_verdict.summary] if report.article_verdict else []
    whole = [*report.sign_off_lines, *report.coverage_lines, *whole]
    for line in (report.title, report.summary(), *report.filters, *whole, report.caveat):
        about.append([_cell(about, line)])
    with TemporaryFile() as file:
        book.save(file)
        file.seek(0)
        while chunk := file.read(CHUNK_BYTES):
            yield chunk


def _columns(report: Report) -> dict[str, int]:
    return COLUMNS | {"source": WIDE} if report.stories else COLUMNS


def _rows(report: Report) -> Iterator[list[object]]:
    if not report.stories:
        yield from map(_row, report.findings())
    for story in report.stories:
        if story.report:
            yield from ([*row, story.source] for row in _rows(story.report))


def _cell(sheet: Any, value: Any) -> Any:
    if not isinstance(value, str) or not value:
        return None if value == "" else value
    cell: Any = WriteOnlyCell(sheet, storable(value))
    cell.data_type, cell.alignment = "s", WRAPPED
    if spreadsheet_safe(value) != value:
        # So that it stays text even when somebody edits the cell.
        cell.quotePrefix = True
    return cell


def _row(found: Finding) -> list[object]:
    record = found.as_record()
    paper, article = record["paper"] or {}, record["article"]
    passage = found.deciding.passage if found.deciding else None
    row = record | {
        "claim": record["text"],
        "meaning": record["explanation"],
        "deciding_passage": passage and passage.text,
        "score": found.score,
        "passage_source": passage and (passage.source_url or passage.source_title or record["url"]),
        "passage_place": found.deciding and found.deciding.place,
        "confirmed_by_a_person": "yes" if record["confirmed"] else "no",
        "flags": "; ".join(flag["kind"] for flag in record["flags"]),
        "flag_details": " ".join(flag["detail"] for flag in record["flags"]),
        "contribution": contribution_of(found.verdict),
        "paper": paper.get("title"),
        "paper_notice": paper.get("notice"),
        "study_type": paper.get("study_type"),
        "article": article["title"],
        "article_url": article["url"],
        "publisher": article["publisher"],
        "published_on": article["published_on"],
    }
    return [row[name] for name in COLUMNS]
