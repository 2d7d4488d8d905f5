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

_ENDS_SENTENCE = re.compile(rf"[.!?:][\"”’)\]{MARK} ]*$")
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
    if line.text[:1].islower() and not ends_sentence(above.text):
        return drop > max(1.6 * leading, 2.5)
    if drop > 1.2 * leading + 0.05:
        return True
    right = max(each.right for each in (*held[-3:], line))
    first_word = len(line.text.partition(" ")[0]) + 2
    has_room = right - above.right > first_word * 0.55 * line.size
    changes_font = above.main.font != line.main.font
    if len(held) == 1 and is_usual_heading(above.text) and (has_room or changes_font):
        return True
    if ends_sentence(above.text):
        is_indented = 0.6 * line.size < line.left - above.left < 5 * line.size and len(held) > 1
        opens = is_usual_heading(line.text) or bool(split_caption(line.text)[0])
        is_set_apart = changes_font and bool(line.main.font and above.main.font)
        return has_room or is_indented or opens or is_set_apart
    if len(held) > 3:
        return has_room and changes_font
    is_one_font = above.main.font and all(it.main.font == above.main.font for it in held)
    is_numbered = HEADING_NUMBER.match(held[0].text) or held[0].text.isupper()
    is_bare_label = len(held) == 1 and split_caption(above.text)[0] and len(above.text) < 12
    ends_heading = is_one_font and changes_font and (has_room or line.main.font)
    return bool(ends_heading or (has_room and is_numbered)) and not is_bare_label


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
