"""Lines that belong together, and their text with the line ends undone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from corpus.fulltext.drafts import PAGE_TURN
from corpus.fulltext.markers import MARK
from corpus.fulltext.outline import is_usual_heading
from corpus.fulltext.passages import HEADING_NUMBER
from corpus.fulltext.pdf.geometry import Line, same_size
from corpus.fulltext.pdf.grids import Grid
from corpus.fulltext.tables import split_caption

_ENDS_SENTENCE = re.compile(rf"[.!?][\"”’)\]{MARK} ]*$")
_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")
_BROKEN_WORD = re.compile(r"([^\W\d]+)[-‐]$")


@dataclass(frozen=True)
class Paragraph:
    """Or a heading, a caption, or a label in a picture. It lies within one column."""

    lines: Sequence[Line]

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.text)).size

    @property
    def font(self) -> str:
        fonts = {line.main.font for line in self.lines}
        return fonts.pop() if len(fonts) == 1 else ""

    @property
    def page(self) -> int:
        return self.lines[0].page

    @property
    def is_prose(self) -> bool:
        words = self.text.split()
        return len(words) >= 8 and sum(word[0].islower() for word in words) > 0.4 * len(words)


def ends_sentence(text: str) -> bool:
    return bool(_ENDS_SENTENCE.search(text[-12:]))


def paragraphs_of(parts: Sequence[Line | Grid]) -> Iterator[Paragraph | Grid]:
    leadings = _leadings([part for part in parts if isinstance(part, Line)])
    held: list[Line] = []
    for part in parts:
        if held and (isinstance(part, Grid) or _starts_anew(part, held, leadings[part.size])):
            yield Paragraph(held)
            held = []
        if isinstance(part, Grid):
            yield part
        else:
            held.append(part)
    if held:
        yield Paragraph(held)


def _leadings(lines: Sequence[Line]) -> dict[float, float]:
    """For each type size, the usual drop from a line to the next of the same sentence."""
    drops: dict[float, Counter[float]] = defaultdict(Counter)
    for above, line in pairwise(lines):
        if above.main.is_prose and line.text[:1].islower() and 0 < line.drop_from(above) < 3:
            drops[line.size][round(line.drop_from(above), 1)] += 1
    usual = {size: counted.most_common(1)[0][0] for size, counted in drops.items()}
    return defaultdict(lambda: 1.4, usual)


def _starts_anew(line: Line, held: Sequence[Line], leading: float) -> bool:
    above, drop = held[-1], line.drop_from(held[-1])
    if drop <= 0 or line.left > above.right or not same_size(line.size, above.size):
        return True
    # Whether the line's first word would have fitted on the line above.
    right = max(each.right for each in (*held[-3:], line))
    has_room = right - above.right > (len(line.text.partition(" ")[0]) + 2) * 0.55 * line.size
    is_apart = drop > 1.2 * leading + 0.05
    if ends_sentence(above.text):
        is_indented = 0.6 * line.size < line.left - above.left < 5 * line.size and len(held) > 1
        opens = is_usual_heading(line.text) or bool(split_caption(line.text)[0])
        return is_apart or has_room or is_indented or opens or _changes_font(above, line)
    if line.text[:1].islower():
        return drop > max(1.6 * leading, 2.5)
    # A superscript or a formula pushes a line down a little.
    if drop > 1.5 * leading or (is_apart and (has_room or _changes_font(above, line))):
        return True
    return _is_heading_of(held, line, has_room=has_room)


def _changes_font(above: Line, line: Line) -> bool:
    return "" != above.main.font != line.main.font != ""


def _is_heading_of(held: Sequence[Line], line: Line, *, has_room: bool) -> bool:
    """For lines with no stop at their end, and no space below them."""
    first, above = held[0], held[-1]
    if len(held) == 1 and split_caption(first.text)[0] and len(first.text) < 12:
        return False
    is_half_a_line = line.main.is_prose and above.right - above.left < (line.right - line.left) / 2
    if len(held) == 1 and (is_usual_heading(first.text) or is_half_a_line):
        return True
    if has_room:
        is_marked = HEADING_NUMBER.match(first.text) or first.text.isupper()
        return above.main.font != line.main.font or (len(held) <= 3 and bool(is_marked))
    is_one_font = all(each.main.font == above.main.font for each in held[-3:])
    return len(held) <= 3 and is_one_font and _changes_font(above, line)


class Speller:
    """Tells a word that a line's end broke from one with a hyphen, by the paper's other words."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._words: set[str] = set()
        is_broken = False
        for line in lines:
            words = _WORD.findall(line.text.lower())[is_broken:]
            is_broken = line.text.endswith(("-", "‐"))
            self._words.update(words[:-1] if is_broken else words)

    def joined(self, lines: Sequence[Line]) -> str:
        texts = [lines[0].text]
        for above, line in pairwise(lines):
            turns = PAGE_TURN * (line.page - above.page)
            if not re.search(r"\S[-‐–—/]$", above.text[-2:]):
                texts += [turns or " ", line.text]
                continue
            if self._is_one_word(above.text, line.text):
                texts[-1] = texts[-1][:-1]
            rest, _, others = line.text.partition(" ")
            texts += [rest, turns, others] if turns else [line.text]
        return "".join(texts)

    def _is_one_word(self, above: str, below: str) -> bool:
        broken, rest = _BROKEN_WORD.search(above[-40:]), _WORD.match(below)
        if not (broken and rest and below[0].islower()):
            return False
        start, end = broken[1].lower(), rest[0].partition("-")[0]
        if start + end in self._words:
            return True
        are_words = len(start) > 2 and len(end) > 3 and {start, end} <= self._words
        return not (are_words or f"{start}-{rest[0]}" in self._words)
