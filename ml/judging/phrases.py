"""Cutting text into words, clauses and windows, by their places in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from ml.lexicon import NEGATION
from ml.records import Span
from ml.stems import stems

WORD = re.compile(r"[\w%]+(?:[.,'’-]\w+)*%?")
CLAUSE = re.compile(r"(?:[^,;]|(?<=\d),(?=\d))+")
BRACKETS = re.compile(r"\([^()]{0,200}\)|\[[^\[\]]{0,200}\]")
HEADING = re.compile(r"[A-Z]{4,}(?:,? [A-Z]{2,})*:? (?=[A-Z])|(?:Results|Findings|Conclusions?): ")
BOUNDARY = re.compile(r"(?<=[.!?;])\s+|,\s+|\s+(?=(?:and|but|while|which)\s)")
QUOTED_WORDS = 16


def trimmed(words: Sequence[re.Match[str]]) -> list[re.Match[str]]:
    """Without words such as "of the" at either end."""

    def is_idle(word: re.Match[str]) -> bool:
        return not stems(word[0]) and not NEGATION.search(word[0])

    return list(dropwhile(is_idle, reversed(list(dropwhile(is_idle, reversed(words))))))


def clause_around(text: str, place: int) -> Span:
    """Enough to be understood: the clause, with its neighbours while the quote stays short."""
    heading = HEADING.match(text)
    flat = BRACKETS.sub(lambda it: "_" * len(it[0]), text)
    clauses = [it.span() for it in CLAUSE.finditer(flat, heading.end() if heading else 0)]
    own = next((at for at, (_, end) in enumerate(clauses) if end > place), None)
    if own is None:
        return 0, len(text)
    start, end = clauses[own]
    for other in (*reversed(clauses[:own]), *clauses[own + 1 :]):
        wider = min(start, other[0]), max(end, other[1])
        if len(flat[slice(*wider)].split()) <= QUOTED_WORDS:
            start, end = wider
    words = list(re.compile(r"\S+").finditer(flat, start, end))
    # A few words more are better than a clause that stops short.
    if len(words) > 2 * QUOTED_WORDS:
        middle = sum(word.end() <= place for word in words)
        first = max(min(middle - QUOTED_WORDS // 2, len(words) - QUOTED_WORDS), 0)
        words = words[first : first + QUOTED_WORDS]
    if not words:
        return 0, len(text)
    return words[0].start(), len(text[: words[-1].end()].rstrip("."))


def windows(text: str, size: int, *, overlap: int = 0) -> Iterator[Span]:
    """Stretches of at most `size` characters that cover the text, best cut at clauses."""
    start = 0
    while len(text) - start > size:
        cuts = [it.end() for it in BOUNDARY.finditer(text, start + size // 2, start + size)]
        end = (
            cuts[-1]
            if cuts
            else text.rfind(" ", start + size // 2, start + size) + 1 or start + size
        )
        yield start, end
        start = text.find(" ", end - overlap, end) + 1 or end
    yield start, len(text)
