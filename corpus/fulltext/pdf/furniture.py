"""What is printed around a paper: running heads and feet, page numbers and line numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corpus.fulltext.pdf.geometry import Line, Piece, Sheet, lines_of
from corpus.fulltext.tables import split_caption

_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?\d{1,5}(?: ?(?:of|/) ?\d{1,4})?\W*")
MOST_LINES_AT_AN_EDGE = 5
FEWEST_LINE_NUMBERS = 5


def without_furniture(sheets: Sequence[Sheet]) -> list[Sheet]:
    """A running head stands apart at the edge, and at the same height on a page nearby."""
    sheets = [Sheet(sheet.page, _without_line_numbers(sheet.pieces)) for sheet in sheets]
    edges = [_edges(lines_of(sheet.pieces, sheet.page)) for sheet in sheets]
    heights = defaultdict(list)
    for top, bottom in edges:
        for line in (*top, *bottom):
            heights[line.page, _wording(line)].append(line.main.baseline)

    def recurs(line: Line) -> bool:
        if not (wording := _wording(line)) or _PAGE_NUMBER.fullmatch(line.text):
            return bool(_PAGE_NUMBER.fullmatch(line.text)) and len(line.cells) == 1
        nearby = (y for step in (-2, -1, 1, 2) for y in heights[line.page + step, wording])
        return any(abs(y - line.main.baseline) < 3 for y in nearby)

    kept = []
    for sheet, both in zip(sheets, edges, strict=True):
        dropped: set[Piece] = set()
        for edge in both:
            for count, (line, inner) in enumerate(pairwise(edge), 1):
                if not recurs(line) or split_caption(line.text)[0]:
                    break
                if abs(inner.drop_from(line)) > 1.6:
                    dropped.update(cell for each in edge[:count] for cell in each.cells)
        kept.append(Sheet(sheet.page, [it for it in sheet.pieces if it not in dropped]))
    return kept


def _edges(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The top and the bottom, each from the outside in, and closed by a line far away."""
    beyond = [Line([Piece("", 0, 0, 1e6, 1, "")], line.page) for line in lines[:1]]
    count = MOST_LINES_AT_AN_EDGE + 1
    return (lines + beyond)[:count], (lines[::-1] + beyond)[:count]


def _wording(line: Line) -> str:
    """The same for a left and a right page, which mirror each other and differ in number."""
    return " ".join(sorted(re.findall(r"[^\W\d]+", line.text)))


def _without_line_numbers(pieces: Sequence[Piece]) -> list[Piece]:
    prose = [piece for piece in pieces if piece.is_prose]
    if not prose:
        return list(pieces)
    left, right = min(it.left for it in prose), max(it.right for it in prose)
    numbers = [piece for piece in pieces if re.fullmatch("[0-9]{1,4}", piece.text)]
    dropped = {
        *_counting([piece for piece in numbers if piece.right < left]),
        *_counting([piece for piece in numbers if piece.left > right]),
    }
    return [piece for piece in pieces if piece not in dropped]


def _counting(numbers: list[Piece]) -> Iterator[Piece]:
    values = [int(it.text) for it in sorted(numbers, key=lambda piece: piece.baseline)]
    steps = sum(after - before in (1, 5) for before, after in pairwise(values))
    if len(values) >= FEWEST_LINE_NUMBERS and steps >= 0.7 * len(values):
        yield from numbers
