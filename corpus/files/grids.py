"""CSV, TSV and xlsx as grids: numbered lines of cells, with no header chosen yet."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from corpus.files import limits
from corpus.files.archives import suffix_of
from corpus.files.problems import Place, Problem
from corpus.files.sheets import Overlay, read_overlay
from corpus.files.text import Text
from corpus.files.writing import spreadsheet_original
from jobs.errors import UserError

_ROWS_OF_A_SHEET = 2**20
_LONGEST_ROW = 4 * limits.MAX_TEXT_LENGTH
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[ ,;\t]*(?=[\r\n])', re.IGNORECASE)
_QUOTED_TSV_CELL = re.compile(r'(?<![^\t\r\n])"(?:[^"]++|"")*+" *(?![^\t\r\n])')

# The default would refuse a long abstract. `values.exact_text` enforces the real limit.
csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))

Line = tuple[int, Sequence[object]]


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or a text under one separator."""

    lines: Callable[[], Iterator[Line | Problem]]
    sheet: str = ""


def text_grids(text: Text) -> list[Grid]:
    """The text under each separator that it may have, the likeliest first."""
    if declared := _SEPARATOR_LINE.match(text.start):
        separators = declared[1]
    else:
        separators = "\t,;|" if suffix_of(text.name) in (".tsv", ".tab") else ",;\t|"
    usable = [separator for separator in separators if separator not in '"\r'] or [","]
    skipped = declared.end() if declared else 0

    def lines() -> Iterator[str]:
        rest = text.lines()
        return chain([next(rest)[skipped:]], rest)

    def grid(separator: str) -> Grid:
        is_tsv = separator == "\t"
        dialect = {
            "delimiter": separator,
            "quoting": csv.QUOTE_NONE
            if is_tsv and _quotes_are_text(lines())
            else csv.QUOTE_MINIMAL,
            "skipinitialspace": not is_tsv and _is_padded(text.start[skipped:], separator),
        }
        return Grid(lambda: _text_lines(lines(), text.name, dialect))

    return list(map(grid, usable))


def sheet_grids(data: bytes, name: str) -> list[Grid]:
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and such, which are not read.
            workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise _damaged(name) from error
    overlay = cache(partial(read_overlay, ZipFile(io.BytesIO(data))))
    return [
        Grid(partial(_sheet_lines, sheet, overlay, name), sheet.title)
        for sheet in workbook.worksheets
    ]


def _text_lines(lines: Iterable[str], name: str, dialect: Any) -> Iterator[Line | Problem]:
    reader = csv.reader(_without_trailing_spaces(lines), strict=True, **dialect)
    while True:
        line = reader.line_num + 1
        try:
            yield line, [spreadsheet_original(cell) for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            reach = f" It runs on to line {reader.line_num}." if reader.line_num > line else ""
            yield Problem(
                Place(name, line),
                "",
                f"A quotation mark is not closed where its cell ends.{reach} "
                'Put the cell in quotes, and double each " inside it.',
            )


def _without_trailing_spaces(lines: Iterable[str]) -> Iterator[str]:
    """Lines, less the spaces after a closing quote that a strict reader would refuse."""
    is_inside_quotes = False
    for line in lines:
        is_inside_quotes ^= line.count('"') % 2 == 1
        trimmed = line.rstrip(" \r\n")
        yield f"{trimmed}\n" if trimmed.endswith('"') and not is_inside_quotes else line


def _is_padded(text: str, separator: str) -> bool:
    """Whether a space follows each separator. If not, a cell's first spaces are its own."""
    start = re.sub(r'"[^"]*"', "x", text)
    return start.count(f"{separator} ") > 0.7 * start.count(separator)


def _quotes_are_text(lines: Iterable[str]) -> bool:
    """Spreadsheets quote the cells of a TSV as in a CSV. Scripts mostly write them as they are."""
    row = io.StringIO(newline="")
    is_inside_quotes = False
    for line in lines:
        if not is_inside_quotes and '"' not in line:
            continue
        row.write(line)
        is_inside_quotes ^= line.count('"') % 2 == 1
        if row.tell() > _LONGEST_ROW or not (is_inside_quotes or _is_quoted(row.getvalue())):
            return True
        if not is_inside_quotes:
            row = io.StringIO(newline="")
    return is_inside_quotes


def _is_quoted(text: str) -> bool:
    """Whether every quotation mark is part of a quoted cell."""
    accounted_for = 0
    for found in _QUOTED_TSV_CELL.finditer(text):
        if "\t" in found[0] and "\n" in found[0]:  # A quotation that opens and closes rows apart.
            return False
        accounted_for += found[0].count('"')
    return accounted_for == text.count('"')


def _sheet_lines(sheet: Any, overlay: Callable[[str], Overlay], name: str) -> Iterator[Line]:
    sheet.reset_dimensions()  # Some programs declare a size smaller than what they wrote.
    try:
        rows = (
            [unescape(cell) if isinstance(cell, str) else cell for cell in cells]
            for cells in sheet.iter_rows(values_only=True)
        )
        for line, cells in enumerate(overlay(sheet._worksheet_path).apply(rows), start=1):
            if line > _ROWS_OF_A_SHEET:
                raise IndexError(line)
            yield line, cells
    except Exception as error:
        raise _damaged(name) from error


def _damaged(name: str) -> UserError:
    return UserError(f"“{name}” is not a workbook that can be read. Save it again as .xlsx or CSV.")
