"""Finding an article's sentences again in its Word file."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from corpus.reading.sentences import Span
from corpus.reading.word.contents import Piece
from corpus.reading.word.package import Element

# All but what reading adds, drops or respells: spaces, brackets, signs, and what cannot be seen.
_KEPT = re.compile(r"[^\s\[\]+⁺⁻−–\-\0-\x1f\xad\u200b\u200e\u200f\u2060\ufeff]")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


class Point(NamedTuple):
    """A place in the file. Points of one file sort in the order of its text."""

    piece: int
    offset: int


class Anchors:
    """`sentences` are the id and the text of each, in order."""

    def __init__(self, pieces: Iterable[Piece], sentences: Iterable[tuple[int, str]]) -> None:
        self._pieces = list(pieces)
        texts = [_kept(piece.text) for piece in self._pieces]
        self._offsets: dict[int, list[int]] = {}
        self._starts = [0, *accumulate(map(len, texts))]
        whole, at = "".join(texts), 0
        self._sentences: dict[int, tuple[str, int]] = {}
        for key, text in sentences:
            found = whole.find(kept := _kept(text), at)
            # One that is not there, such as a page's title, gets the end of the one before it.
            self._sentences[key] = (text, found) if found >= 0 else ("", max(at - 1, 0))
            at = found + len(kept) if found >= 0 else at

    def around(self, sentence: int, span: Span) -> tuple[Point, Point]:
        text, at = self._sentences[sentence]
        first, end = (at + len(_kept(text[:edge])) for edge in span)
        last = self._before(max(first, end - 1))
        return self._before(first), Point(last.piece, last.offset + 1)

    def node(self, point: Point, *, is_start: bool) -> Element:
        """A comment inside a citation or a date would be lost when the field is next updated."""
        piece = self._pieces[point.piece]
        if piece.computed and len(piece.computed.edges) == 2:
            return piece.computed.edges[0 if is_start else 1]
        return piece.node

    def _before(self, character: int) -> Point:
        if not self._starts[-1]:
            return Point(0, 0)
        character = min(character, self._starts[-1] - 1)
        piece = bisect_right(self._starts, character) - 1
        if piece not in self._offsets:
            self._offsets[piece] = [it.start() for it in _KEPT.finditer(self._pieces[piece].text)]
        return Point(piece, self._offsets[piece][character - self._starts[piece]])


def _kept(text: str) -> str:
    return "".join(_KEPT.findall(text)).translate(_LOWERED)
