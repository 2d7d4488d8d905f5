"""Any tabular file as rows with named columns, however it was saved."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice

from corpus.files import limits
from corpus.files.archives import Member, is_zip, open_zip
from corpus.files.grids import Grid, Line, sheet_grids, text_grids
from corpus.files.json_rows import json_rows, looks_like_json
from corpus.files.problems import Place, Problem, Row, counted, quoted
from corpus.files.text import Text
from corpus.text import one_line
from jobs.errors import UserError

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SAMPLE_ROWS = 50
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"

# For each field of a format, the `column_key`s that it goes by, the best first.
Fields = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Table:
    name: str
    # The header, or the keys of the first JSON objects.
    columns: list[str]
    source: Callable[[], Iterator[Row | Problem]]
    notes: list[str] = field(default_factory=list)

    def rows(self) -> Iterator[Row | Problem]:
        for count, row in enumerate(self.source(), start=1):
            limits.check_rows(count, self.name)
            yield row

    def sample(self, count: int = SAMPLE_ROWS) -> list[Row]:
        return [row for row in islice(self.source(), count) if isinstance(row, Row)]


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """What a column's name comes to without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def read_table(data: bytes, name: str, known: Collection[str], sheet: str = "") -> Table:
    return table_in(Member.holding(data, name), known, sheet)


def table_in(member: Member, known: Collection[str], sheet: str = "") -> Table:
    """`known` holds the `column_key`s by which the header is told from a title above it."""
    name, start = member.name, member.start()
    if start.startswith(_OLD_OFFICE_SIGNATURE):
        raise UserError(
            f"“{name}” is an old or password-protected Office file. Save it as .xlsx or CSV."
        )
    if is_zip(start):
        open_zip(data := member.read(), name)
        return _from_workbook(sheet_grids(data, name), name, known, sheet)
    text = Text(member)
    if member.suffix in JSON_SUFFIXES or looks_like_json(text.start):
        table = Table(name, [], partial(json_rows, text))
        table.columns.extend(dict.fromkeys(key for row in table.sample() for key in row.values))
        return table
    limits.check_rows(sum(piece.count("\n") for piece in text.pieces()) - 1, name)
    return _from_header(_best_header(text_grids(text), name, known), name, known)


@dataclass(frozen=True)
class _Header:
    grid: Grid
    line: int
    names: list[str]
    lines_above: int
    known_names: int
    # The share of the lines below that have no cell beyond the header's last.
    fit: float


def _best_header(grids: Sequence[Grid], name: str, known: Collection[str]) -> _Header:
    headers = [header for grid in grids if (header := _find_header(grid, known))]
    if not headers:
        raise UserError(f"“{name}” has no rows that can be read. Check that it is the right file.")
    return max(headers, key=lambda h: (h.known_names, len(h.names) > 1 and h.fit > 0.5, h.fit))


def _find_header(grid: Grid, known: Collection[str]) -> _Header | None:
    """The first line with the most known names, or else the first that fills the table's width."""
    filled = (line for line in grid.lines() if isinstance(line, Problem) or _width(line[1]))
    sample: list[Line] = [line for line in islice(filled, SAMPLE_ROWS) if isinstance(line, tuple)]
    if not sample:
        return None
    names = [_names(cells) for _, cells in sample]
    matches = [len({column_key(name) for name in line} & set(known)) for line in names]
    sizes = [sum(map(bool, line)) for line in names]
    if any(matches):
        index = max(range(len(names)), key=lambda n: (matches[n], sizes[n] > 1))
    else:
        [(usual, _)] = Counter(sizes).most_common(1)
        index = next(n for n, size in enumerate(sizes) if size >= usual)
    fits = [len(line) <= len(names[index]) for line in names[index:]]
    return _Header(
        grid, sample[index][0], names[index], index, matches[index], sum(fits) / len(fits)
    )


def _from_workbook(grids: list[Grid], name: str, known: Collection[str], sheet: str) -> Table:
    chosen = [grid for grid in grids if not sheet or grid.sheet.casefold() == sheet.casefold()]
    if not chosen:
        sheets = ", ".join(quoted(grid.sheet) for grid in grids)
        raise UserError(f"“{name}” has no sheet named {quoted(sheet)}. Its sheets are {sheets}.")
    header = _best_header(chosen, name, known)
    table = _from_header(header, name, known)
    if others := [quoted(grid.sheet) for grid in chosen if grid is not header.grid]:
        table.notes.append(
            f"The sheet {quoted(header.grid.sheet)} was read, and not {', '.join(others)}. "
            "Name a sheet to import that one."
        )
    return table


def _from_header(header: _Header, name: str, known: Collection[str]) -> Table:
    place = Place(name, header.line)
    if len(header.names) > limits.MAX_COLUMNS:
        raise UserError(f"{place}: It has more than the limit of {limits.MAX_COLUMNS:,} columns.")
    columns: dict[str, str] = {}
    for number, column in enumerate(header.names, start=1):
        key = column_key(column)
        if key in columns and key in known:
            raise UserError(f"{place}: Two columns are named {quoted(column)}. Rename one.")
        if not key or key in columns:
            column = key = f"{column} (column {number})".strip()
        columns[key] = column
    names = list(columns.values())
    table = Table(name, names, partial(_rows_below, header, names, name))
    if header.lines_above:
        above = counted(header.lines_above, "line")
        table.notes.append(f"The header is on line {header.line}. Passed over above it: {above}.")
    return table


def _rows_below(header: _Header, columns: list[str], name: str) -> Iterator[Row | Problem]:
    for entry in header.grid.lines():
        if isinstance(entry, Problem):
            if entry.place.line > header.line:
                yield entry
            continue
        line, cells = entry
        width = _width(cells)
        # Files that were joined end to end repeat their header.
        is_header = width == len(columns) > 1 and _is_header(cells, header)
        if line <= header.line or not width or is_header or _is_code_fence(cells):
            continue
        if width > len(columns):
            yield Problem(
                Place(name, line),
                "",
                f"It has {width} cells, but the header names {len(columns)}. "
                "Put text that holds the separator in quotes, or name the extra column.",
            )
        else:
            yield Row(Place(name, line), dict(zip(columns, cells, strict=False)))


def _is_header(cells: Sequence[object], header: _Header) -> bool:
    return all(one_line(_name(c)) == name for c, name in zip(cells, header.names, strict=False))


def _names(cells: Sequence[object]) -> list[str]:
    """A spreadsheet's header may be wrapped over several lines."""
    return [one_line(_name(cell)) for cell in cells[: _width(cells)]]


def _name(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def _width(cells: Sequence[object]) -> int:
    """How many cells there are, up to the last that holds something."""
    return next((n for n in range(len(cells), 0, -1) if _name(cells[n - 1])), 0)


def _is_code_fence(cells: Sequence[object]) -> bool:
    return len(cells) == 1 and _name(cells[0]) == "```"
