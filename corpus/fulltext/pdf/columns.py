"""The order of reading. A page is cut at its best gutter, and each part is cut again.

A table has gutters too. It is told from columns by having little prose, and by being drawn row
by row.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from corpus.fulltext.pdf.geometry import Line, Piece, lines_of

MOST_CUTS = 4
GUTTERS_TRIED = 8
# In type sizes, from one baseline to the next.
BAND_GAP = 1.9
ZONE_GAP = 3.0


@dataclass
class _Zone:
    """A stretch of the page's height, which is read either as two columns or straight across."""

    pieces: list[Piece]
    is_split: bool


def in_reading_order(pieces: Sequence[Piece], page: int, cuts: int = MOST_CUTS) -> list[Line]:
    lines = lines_of(pieces, page)
    edges = Counter(round(piece.left) for piece in pieces).most_common(GUTTERS_TRIED if cuts else 0)
    tried = [(edge - 2, list(_zones(lines, edge - 2))) for edge, _ in edges]
    gutter, zones = max(tried, key=lambda each: _merit(*each), default=(0, []))
    if not _merit(gutter, zones):
        return lines
    return [
        line
        for zone in zones
        for part in (_sides(zone.pieces, gutter) if zone.is_split else [zone.pieces])
        for line in in_reading_order(part, page, cuts - 1)
    ]


def _sides(pieces: Sequence[Piece], gutter: float) -> tuple[list[Piece], list[Piece]]:
    return [it for it in pieces if it.left < gutter], [it for it in pieces if it.left >= gutter]


def _merit(gutter: float, zones: Sequence[_Zone]) -> int:
    """How much prose stands beside something else, from which this gutter parts it."""
    merit = 0
    for zone in zones:
        left, right = _sides(zone.pieces, gutter)
        if zone.is_split and left and right:
            for side, other in ((left, right), (right, left)):
                top, bottom = min(it.baseline for it in other), max(it.baseline for it in other)
                merit += sum(
                    it.is_prose and top - it.size < it.baseline < bottom + it.size for it in side
                )
    return merit


def _zones(lines: Sequence[Line], gutter: float) -> Iterator[_Zone]:
    zone = _Zone([], is_split=False)
    bands = list(_bands(lines, gutter))
    for number, band in enumerate(bands):
        pieces = [cell for line in band for cell in line.cells]
        is_split = _is_split(band, gutter, after_split=zone.is_split)
        is_far = number and band[0].drop_from(bands[number - 1][-1]) > ZONE_GAP
        if is_split != zone.is_split or (is_far and _is_finished(zone, pieces, gutter)):
            yield zone
            zone = _Zone([], is_split)
        zone.pieces += pieces
    yield zone


def _is_finished(zone: _Zone, below: Sequence[Piece], gutter: float) -> bool:
    """Whether both columns were drawn before what is below, as above a list of references."""
    sides = _sides(zone.pieces, gutter)
    return zone.is_split and all(sides) and sides[1][-1].turn < min(it.turn for it in below)


def _crosses(line: Line, gutter: float) -> bool:
    return any(cell.left < gutter < cell.right for cell in line.cells)


def _bands(lines: Sequence[Line], gutter: float) -> Iterator[list[Line]]:
    band = list(lines[:1])
    for above, line in pairwise(lines):
        if _crosses(line, gutter) != _crosses(above, gutter) or line.drop_from(above) > BAND_GAP:
            yield band
            band = []
        band.append(line)
    yield band


def _is_split(band: Sequence[Line], gutter: float, *, after_split: bool) -> bool:
    if _crosses(band[0], gutter):
        return False
    pieces = sorted((cell for line in band for cell in line.cells), key=lambda it: it.turn)
    left, right = _sides(pieces, gutter)
    if not (left and right):
        return after_split or bool(right)
    prose = [sum(it.is_prose for it in side) for side in (left, right)]
    if prose[0] >= min(len(left) / 2, 8) and prose[1] >= min(len(right) / 2, 8):
        return True
    if len(pieces) == 2 and after_split:
        return True
    passes = sum(one.left < gutter <= other.left for one, other in pairwise(pieces))
    is_drawn_together = pieces[-1].turn - pieces[0].turn < len(pieces)
    is_one_row = is_drawn_together and len(band) <= 4 and not all(prose)
    return not (is_one_row or passes > max(1, len(band) / 12))
