"""Tables: lines whose cells stand below one another."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from corpus import limits
from corpus.fulltext.passages import HEADING_NUMBER
from corpus.fulltext.pdf.geometry import Line, Piece
from corpus.fulltext.tables import row_texts, split_caption

Span = tuple[float, float]

_FIGURE = re.compile(r"[^\w]{0,3}\d[^A-Za-z]*(?:\^?[a-z]{1,2}|to [^A-Za-z]+)?")
_LIST_MARKER = re.compile(r"[^\w\s]|[\[(]?(?:\d{1,3}|[a-z]|[ivx]+)[.)\]]")
# In type sizes, from one baseline to the next.
WIDEST_ROW_GAP = 4.5
MOST_LINES_BETWEEN_ROWS = 4
MOST_HEAD_LINES = 5


@dataclass(frozen=True)
class Grid:
    lines: Sequence[Line]

    @property
    def has_figures(self) -> bool:
        """Whether it is surely a table, even with no caption. A chart's scale has no words."""
        named = sum(
            _has_figure(it) and any(map(str.isalpha, it.cells[0].text)) for it in self.lines
        )
        return named >= max(2, len(self.lines) / 2)

    def rows(self) -> Iterator[str]:
        columns = _columns(self.lines)
        with_figures = (n for n, it in enumerate(self.lines) if n and _has_figure(it, columns[0]))
        heads = next(with_figures, 1)
        heads = heads if heads <= MOST_HEAD_LINES else 1
        # Where a table goes on without its headings, its first results must not pass for them.
        if any(re.match(r"\W?\d+\.\d", cell.text) for cell in self.lines[0].cells[1:]):
            heads = 0
        # A line with only a first cell names a group of the rows below it.
        while heads > 1 and self.lines[heads - 1].right < columns[min(1, len(columns) - 1)][0]:
            heads -= 1
        head = [_headings(line, columns) for line in self.lines[:heads]]
        return row_texts(head, _unwrapped([_cells(line, columns) for line in self.lines[heads:]]))


def with_grids(lines: Sequence[Line]) -> Iterator[Line | Grid]:
    start = 0
    while start < len(lines):
        end = _end_of_grid(lines, start) if _is_row(lines[start]) else start
        if sum(map(_is_row, lines[start:end])) >= 2 and len(_columns(lines[start:end])) >= 2:
            yield Grid(lines[start:end])
        else:
            end = max(end, start + 1)
            yield from lines[start:end]
        start = end


def _is_row(line: Line) -> bool:
    """A list item or a numbered heading has cells too, as has a line stretched to its column."""
    cells = line.cells
    if len(cells) < 2 or _LIST_MARKER.fullmatch(cells[0].text) or split_caption(line.text)[0]:
        return False
    if len(cells) == 2 and HEADING_NUMBER.match(line.text) and " " not in cells[0].text:
        return False
    has_phrase = any(cell.text.count(" ") > 1 for cell in cells)
    widest = max(after.left - before.right for before, after in pairwise(cells))
    return widest > (1.2 if has_phrase else 2.5) * line.size or _has_figure(line)


def _has_figure(line: Line, first_column: Span | None = None) -> bool:
    is_named = not first_column or line.left <= first_column[1]
    return is_named and any(_FIGURE.fullmatch(cell.text) for cell in line.cells[1:])


def _end_of_grid(lines: Sequence[Line], start: int) -> int:
    end, left, right = start + 1, lines[start].left, lines[start].right
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if not 0 < line.drop_from(lines[index - 1]) < WIDEST_ROW_GAP or split_caption(line.text)[0]:
            break
        if line.size > 1.12 * lines[start].size or index - end >= MOST_LINES_BETWEEN_ROWS:
            break
        last = lines[end - 1]
        is_wrapped_cell = end == index and line.drop_from(last) < 1.5
        if _is_row(line) or (is_wrapped_cell and line.left > left + 4 * line.size):
            end, left, right = index + 1, min(left, line.left), max(right, line.right)
        elif line.main.is_prose and line.right - line.left > 0.75 * (right - left):
            break
    return end


def _columns(lines: Sequence[Line]) -> list[Span]:
    """From the fullest rows, since a cell of any other may span several columns."""
    counts = Counter(len(line.cells) for line in lines)
    full = max(counts, key=lambda cells: (counts[cells] > 1 and cells > 1, cells))
    spans = sorted(
        (it.left, it.right) for row in lines if len(row.cells) >= full for it in row.cells
    )
    columns = spans[:1]
    for left, right in spans[1:]:
        if left < columns[-1][1]:
            columns[-1] = columns[-1][0], max(right, columns[-1][1])
        else:
            columns.append((left, right))
    return columns[: limits.MAX_TABLE_COLUMNS]


def _overlaps(cell: Piece, columns: Sequence[Span]) -> list[float]:
    return [min(cell.right, right) - max(cell.left, left) for left, right in columns]


def _headings(line: Line, columns: Sequence[Span]) -> list[str]:
    """A heading belongs to each column that it stands over."""
    row = [""] * len(columns)
    for cell in line.cells:
        overlaps = _overlaps(cell, columns)
        for column, overlap in enumerate(overlaps):
            if overlap > 0 or overlap == max(overlaps):
                row[column] = f"{row[column]} {cell.text}".strip()
    return row


def _cells(line: Line, columns: Sequence[Span]) -> list[str]:
    row = [""] * len(columns)
    for cell in line.cells:
        overlaps = _overlaps(cell, columns)
        column = next((n for n, it in enumerate(overlaps) if it > 0), overlaps.index(max(overlaps)))
        row[column] = f"{row[column]} {cell.text}".strip()
    if row[0] and 0.4 * line.size < line.left - columns[0][0] < 2.5 * line.size:
        row[0] = f" {row[0]}"
    return row


def _unwrapped(rows: Sequence[list[str]]) -> list[list[str]]:
    """A line that starts in mid-phrase, and has no figure of its own, ends the row above."""
    whole: list[list[str]] = []
    for row in rows:
        opening = next(filter(None, row), "").lstrip()[:1]
        is_rest = opening.islower() or opening in "([" or not row[0]
        has_figure = any(cell[:1] not in "([" and _FIGURE.fullmatch(cell) for cell in row[1:])
        if whole and is_rest and not (has_figure and any(whole[-1][1:])):
            whole[-1] = [
                f"{above} {cell.strip()}".rstrip()[: limits.MAX_CELL_CHARACTERS] if above else cell
                for above, cell in zip(whole[-1], row, strict=True)
            ]
        else:
            whole.append(row)
    return whole
