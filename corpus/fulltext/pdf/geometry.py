"""Text with its place on the page. Lengths are in points, and a baseline grows down the page."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

_WORD = re.compile(r"[^\W\d]{2,}")
# In type sizes. The spaces of a line are narrower, and those between columns are wider.
WIDE_GAP = 0.8


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: str
    # In quarter turns. None for a slant, as of a watermark.
    direction: int | None
    after_space: bool


@dataclass(frozen=True)
class Piece:
    """Words on one baseline with no wide gap: a column's line, or a table's cell."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    # Of nearly all its letters, and empty if they are mixed.
    font: str
    # Its place in the order of drawing.
    turn: int = 0

    @cached_property
    def is_prose(self) -> bool:
        return len(self.text) >= 24 and len(_WORD.findall(self.text)) >= 4


@dataclass(frozen=True)
class Line:
    """The pieces that stand side by side within one column, from left to right."""

    cells: Sequence[Piece]
    page: int = 0

    @cached_property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    @cached_property
    def main(self) -> Piece:
        return max(self.cells, key=lambda cell: len(cell.text))

    @property
    def left(self) -> float:
        return self.cells[0].left

    @property
    def right(self) -> float:
        return self.cells[-1].right

    @property
    def size(self) -> float:
        return self.main.size

    def drop_from(self, above: "Line") -> float:
        """How far below it is, in its own type size. Negative in another column or page."""
        drop = (self.main.baseline - above.main.baseline) / self.size
        return drop if self.page == above.page else -1


@dataclass(frozen=True)
class Sheet:
    """What a page holds in one direction of writing. A table set sideways is a sheet of its own."""

    page: int
    pieces: Sequence[Piece]


def lines_of(pieces: Iterable[Piece], page: int = 0) -> list[Line]:
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        first = rows[-1][0] if rows else None
        if first and piece.baseline - first.baseline < 0.45 * min(piece.size, first.size):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [Line(sorted(row, key=lambda piece: piece.left), page) for row in rows]


def same_size(one: float, other: float) -> bool:
    return abs(one - other) <= 0.035 * max(one, other)


def commonest_type(pieces: Iterable[Piece]) -> tuple[float, str]:
    """The size and the font in which most of the prose is set."""
    letters: Counter[tuple[float, str]] = Counter()
    for piece in pieces:
        letters[piece.size, piece.font] += len(piece.text) if piece.is_prose and piece.font else 1
    return letters.most_common(1)[0][0]
