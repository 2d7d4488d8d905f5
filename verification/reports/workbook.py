"""A report as an Excel workbook: its table of claims, and a sheet that says what it holds."""

from collections.abc import Iterable, Iterator, Mapping
from tempfile import TemporaryFile
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from corpus.files.writing import CHUNK_BYTES, spreadsheet_safe
from corpus.text import storable
from verification.reports.report import Report

ABOUT_WIDTH = 100
WRAPPED = Alignment(wrap_text=True, vertical="top")


def workbook_chunks(
    report: Report, widths: Mapping[str, int], rows: Iterable[list[object]]
) -> Iterator[bytes]:
    """A workbook cannot be written forwards, so its rows wait on disk."""
    book = Workbook(write_only=True)
    claims, about = book.create_sheet("Claims"), book.create_sheet("About")
    claims.freeze_panes = "A2"
    for number, (name, width) in enumerate(widths.items(), 1):
        claims.column_dimensions[get_column_letter(number)].width = max(width, len(name) + 2)
    header = [_cell(claims, name) for name in widths]
    for cell in header:
        cell.font = Font(bold=True)
    claims.append(header)
    for row in rows:
        claims.append([_cell(claims, value) for value in row])
    about.column_dimensions["A"].width = ABOUT_WIDTH
    whole = [report.article_verdict.summary] if report.article_verdict else []
    whole = [*report.sign_off_lines, *report.coverage_lines, *whole]
    for line in (report.title, report.summary(), *report.filters, *whole, report.caveat):
        about.append([_cell(about, line)])
    with TemporaryFile() as file:
        book.save(file)
        file.seek(0)
        while chunk := file.read(CHUNK_BYTES):
            yield chunk


def _cell(sheet: Any, value: Any) -> Any:
    if not isinstance(value, str) or not value:
        return None if value == "" else value
    cell: Any = WriteOnlyCell(sheet, storable(value))
    cell.data_type, cell.alignment = "s", WRAPPED
    if spreadsheet_safe(value) != value:
        # So that it stays text even when somebody edits the cell.
        cell.quotePrefix = True
    return cell
