"""A Word paragraph as blocks, with spaces, line breaks and raised text written as from a page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from corpus.reading.blocks import Block
from corpus.reading.markup import EXPONENT, MARKER, takes_exponent
from corpus.reading.sentences import Span, trimmed
from corpus.reading.word.contents import LINE_BREAK, Field, Piece
from corpus.text import one_line, superscript, visible


@dataclass
class Line:
    """A block, with the spans of what has yet to become its links."""

    block: Block
    fields: dict[Field, Span] = field(default_factory=dict)
    notes: list[tuple[int, Span]] = field(default_factory=list)
    comments: dict[str, Span] = field(default_factory=dict)


def lines_of(pieces: Sequence[Piece]) -> Iterator[Line]:
    """A line break ends a block, unless the sentence plainly runs on after it."""
    writer = _LineWriter()
    groups = [list(group) for _, group in groupby(pieces, _manner)]
    for group, following in zip(groups, [*groups[1:], []], strict=False):
        after = following[0].text if following else ""
        if group[0].text == LINE_BREAK and not after.lstrip()[:1].islower():
            yield from writer.finished()
            writer = _LineWriter()
        elif group[0].note:
            writer.write_marker(group)
        elif group[0].is_raised:
            writer.write_raised(group, after)
        else:
            writer.write(group)
    yield from writer.finished()


def _manner(piece: Piece) -> tuple[bool, int, bool]:
    return piece.is_raised, piece.note, piece.text == LINE_BREAK


class _LineWriter:
    def __init__(self) -> None:
        self._line = Line(Block())
        self._texts: list[str] = []
        self._length = 0
        self._recent = ""
        self._last_link: Field | None = None

    def write(self, pieces: Sequence[Piece]) -> None:
        for piece in pieces:
            start, end = self._append(piece.text)
            if piece.note:
                self._line.notes.append((piece.note, (start, end)))
            elif piece.link:
                first, _ = self._line.fields.get(piece.link, (start, end))
                self._line.fields[piece.link] = (first, end)
            for comment in piece.comments:
                first, _ = self._line.comments.get(comment, (start, end))
                self._line.comments[comment] = (first, end)
            self._last_link = piece.link

    def write_marker(self, pieces: Sequence[Piece]) -> None:
        """Bracket a number that would run into its word."""
        is_bracketed = self._recent.rstrip().endswith(("[", "("))
        self._append("" if is_bracketed else "[")
        self.write(pieces)
        self._append("" if is_bracketed else "]")

    def write_raised(self, pieces: Sequence[Piece], after: str) -> None:
        raw = "".join(piece.text for piece in pieces)
        text, gap = one_line(raw), " " * raw[-1:].isspace()
        before = self._recent + " " * raw[:1].isspace()
        is_linked = any(piece.link not in (None, self._last_link) for piece in pieces)
        if MARKER.fullmatch(text) and (is_linked or not takes_exponent(before, gap + after)):
            self.write_marker(_stripped(pieces))
            self._append(gap)
        elif EXPONENT.fullmatch(text):
            self.write([it._replace(text="".join(map(superscript, it.text))) for it in pieces])
        else:
            self.write(pieces)

    def finished(self) -> Iterator[Line]:
        line = self._line
        line.block.text = text = "".join(self._texts).rstrip()
        spans = ((each, trimmed(text, *span)) for each, span in line.fields.items())
        line.fields = {each: span for each, span in spans if span[0] < span[1]}
        if text:
            yield line

    def _append(self, raw: str) -> Span:
        text = re.sub(r"\s+", " ", visible(raw))
        if not self._recent or self._recent[-1] == " ":
            text = text.lstrip()
        self._texts.append(text)
        self._length += len(text)
        self._recent = (self._recent + text)[-20:]
        return self._length - len(text), self._length


def _stripped(pieces: Sequence[Piece]) -> list[Piece]:
    kept = [piece for piece in pieces if piece.text.strip() or piece.comments]
    kept[0] = kept[0]._replace(text=kept[0].text.lstrip())
    kept[-1] = kept[-1]._replace(text=kept[-1].text.rstrip())
    return kept
