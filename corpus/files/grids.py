"""CSV, TSV and xlsx as grids: numbered lines of cells, with no header chosen yet.

clevercsv and openpyxl are a quarter of a command's start, so they are loaded on first use.
"""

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

from corpus.files import limits
from corpus.files.problems import Place, Problem
from corpus.files.text import Text
from corpus.files.writing import spreadsheet_original
from jobs.errors import UserError

_ROWS_OF_A_SHEET = 2**20
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[ ,;\t]*(?=[\r\n])', re.IGNORECASE)

# The default would refuse a long abstract. `values.exact_text` enforces the real limit.
csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_FILE_BYTES))

Line = tuple[int, Sequence[object]]


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or a text under one separator."""

    lines: Callable[[], Iterator[Line | Problem]]
    sheet: str = ""


def text_grids(text: Text) -> list[Grid]:
    """The text under each separator that it may have, the likeliest first.

    The header has the last word, since a title or a single column of prose misleads clevercsv.
    """
    from clevercsv.consistency import ConsistencyDetector
    from clevercsv.dialect import SimpleDialect

    declared = _SEPARATOR_LINE.match(text.start)
    dialects = [SimpleDialect(each, '"', "") for each in (declared[1] if declared else ",;\t|")]
    scores = ConsistencyDetector().compute_consistency_scores(text.start[:4096], dialects)

    def grid(separator: str) -> Grid:
        is_padded = separator != "\t" and _is_padded(text.start, separator)

        def lines(**dialect: Any) -> Iterator[Line | Problem]:
            rest = text.lines()
            first = next(rest)[declared.end() if declared else 0 :]
            dialect |= {"delimiter": separator, "skipinitialspace": is_padded}
            return _text_lines(chain([first], rest), text.name, dialect)

        # Spreadsheets quote the cells of a TSV as in a CSV. Scripts mostly write them as they are.
        is_raw = separator == "\t" and "\t" in text.start and any(map(_is_misquoted, lines()))
        return Grid(partial(lines, quoting=csv.QUOTE_NONE if is_raw else csv.QUOTE_MINIMAL))

    return [grid(str(it.delimiter)) for it in sorted(dialects, key=lambda it: -(scores[it].Q or 0))]


def sheet_grids(data: bytes, name: str) -> list[Grid]:
    from openpyxl import load_workbook

    from corpus.files.sheets import read_overlay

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


def _is_misquoted(line: Line | Problem) -> bool:
    """A cell with a tab and a line end is a quotation that opens and closes rows apart."""
    return isinstance(line, Problem) or any("\t" in it and "\n" in it for it in map(str, line[1]))


def _sheet_lines(sheet: Any, overlay: Callable[[str], Any], name: str) -> Iterator[Line]:
    from openpyxl.utils.escape import unescape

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
