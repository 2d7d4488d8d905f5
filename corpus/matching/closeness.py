"""Whether a paper is the one that a reference means.

A search always has a top hit, and a wrong paper could support a claim that the right one does not.
So the titles must be the same but for spelling, and neither author nor year may speak against it.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple, TypeVar

from corpus.drafts import PaperDraft
from corpus.models import Paper
from corpus.reading.names import family_name, folded, name_parts
from corpus.reading.works import YEAR, Work, read_work

Known = Paper | PaperDraft
K = TypeVar("K", bound=Known)

# A paper is often online in the year before its issue.
YEARS_APART = 1
# With fewer words than this, a title alone may well be another paper's too.
TELLING_TITLE_WORDS = 4

_SMALL_WORDS = frozenset({"a", "an", "the", "of", "in", "on", "and", "for", "to"})
_SPELLINGS = {"ae": "e", "oe": "e", "our": "or", "is": "iz", "ys": "yz", "re": "er", "ll": "l"}
_SPELLING = re.compile(r"ae|oe|our|[iy]s(?=[eai])|(?<=[tb])re(?=s?$)|ll")
_NOTICE = re.compile(r"^\W*(?:retracted|withdrawn)(?: article)?\s*:", re.IGNORECASE)
_NOT_THE_PAPER = re.compile(
    r"(?i)\b(?:repl|respon[sd]e? to|comment|correct|errat|protocol|retract)"
)
_STOP = re.compile(r"[.?!“”\"()\[\]]|[‘’'](?!\w)|(?<!\w)[‘’']")
_STOP_OR_COMMA = re.compile(rf"{_STOP.pattern}|, (?=[A-Z\d])")


class _Closeness(NamedTuple):
    """Of two papers that match, the greater is the one that is meant."""

    title_words: int
    is_same_year: bool
    is_published: bool


def closest(work: Work, papers: Iterable[K], *, is_trusted: bool = False) -> list[K]:
    """The papers that fit best, of those that fit at all. Only a single one is a match.

    `is_trusted` papers are the project's own, whose records often lack the authors.
    """
    if work.is_bare:
        return [paper for paper in papers if _has_authors_and_year(work, paper)]
    fitting = [(fit, paper) for paper in papers if (fit := _closeness(work, paper, is_trusted))]
    best = max((fit for fit, _ in fitting), default=None)
    return [paper for fit, paper in fitting if fit == best]


def is_by_its_author(work: Work, paper: Known) -> bool:
    """Whether the reference names the paper's first author, or opens with its study group."""
    if not paper.authors:
        return False
    named = set(name_parts(work.first_author or work.words))
    groups = (set(name_parts(name)) for name in paper.authors if len(name.split()) > 2)
    is_group = len(named) > 2 and any(named <= group for group in groups)
    return is_group or not named.isdisjoint(name_parts(family_name(paper.authors[0])))


def is_of_its_year(work: Work, paper: Known) -> bool:
    years = [work.year] if work.authors and work.year else map(int, re.findall(YEAR, work.words))
    return any(paper.year and abs(paper.year - year) <= YEARS_APART for year in years)


def has_another_title(reference: str, title: str) -> bool:
    """Whether a reference's link led to a paper that it does not describe.

    This accuses the writer, so a shortened title passes, as does one word in six that differs.
    PubMed puts the titles that it has translated in square brackets.
    """
    if not reference:
        return False
    work = read_work(reference)
    cited, real = set(title_words(work.title)), set(title_words(title))
    if len(cited) < 2 or not (real and work.is_full) or title.startswith("["):
        return False
    return not (_mostly_in(cited, real) or _mostly_in(real, set(title_words(work.words))))


def title_words(text: str) -> list[str]:
    """Its telling words, spelt one way."""
    words = re.findall(r"[^\W_]+", re.sub(r"['’]s\b", "", folded(_NOTICE.sub("", text))))
    return [
        _SPELLING.sub(lambda found: _SPELLINGS[found[0]], word)
        for word in words
        if word not in _SMALL_WORDS
    ]


def described(paper: Known) -> str:
    """As a short reference: “Lee et al. (2020). Tea and sleep. Sleep”."""
    names = [family_name(author) for author in paper.authors[:3]]
    who = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
    when = f"({paper.year})" if paper.year else ""
    parts = (f"{who} {when}".strip(), paper.title.rstrip("."), paper.journal)
    return ". ".join(filter(None, parts)) + "."


def _has_authors_and_year(work: Work, paper: Known) -> bool:
    cited, real = work.names, [family_name(author) for author in paper.authors[: len(work.names)]]
    if paper.year != work.year or len(paper.authors) < len(cited) + work.has_others:
        return False
    if len(cited) > 1 and not work.has_others and len(paper.authors) > len(cited):
        return False
    return all(
        name_parts(one)[-1:] == name_parts(other)[-1:]
        for one, other in zip(cited, real, strict=True)
    )


def _closeness(work: Work, paper: Known, is_trusted: bool) -> _Closeness | None:
    title = title_words(paper.title)
    has_author, is_same_year = is_by_its_author(work, paper), paper.year == work.year
    if not _holds_title(work, title):
        # References often leave out a subtitle.
        main, _, subtitle = paper.title.partition(": ")
        title = title_words(main)
        is_telling = len(title) >= TELLING_TITLE_WORDS and not _NOT_THE_PAPER.search(subtitle)
        if not (is_telling and has_author and is_same_year and _holds_title(work, title)):
            return None
    has_year = is_of_its_year(work, paper)
    if work.year and paper.year and not has_year:
        return None
    if work.authors and not has_author and (paper.authors or not is_trusted):
        return None
    is_telling = has_year and len(title) >= TELLING_TITLE_WORDS and bool(paper.authors)
    if not (has_author or is_trusted or is_telling):
        return None
    return _Closeness(len(title), is_same_year, not paper.is_preprint)


def _holds_title(work: Work, title: Sequence[str]) -> bool:
    """Whether it stands whole in the reference, and is no mere part of the title there."""
    cited = title_words(work.title)
    if len(title) < 2:
        return False
    if _is_same(cited, title):
        return True
    # The title may have been made out wrongly, but a short one elsewhere is the journal's name.
    if cited and cited[0] != title[0] and len(title) < TELLING_TITLE_WORDS:
        return False
    pieces = _pieces(work.words, _STOP if cited else _STOP_OR_COMMA)
    for first in range(len(pieces)):
        words: list[str] = []
        for piece in pieces[first : first + 12]:
            words += piece
            if abs(len(words) - len(title)) <= 2 and _is_same(words, title):
                return True
    return False


@lru_cache(maxsize=256)
def _pieces(text: str, boundary: re.Pattern[str]) -> list[list[str]]:
    """The words between the marks at which a title can start or end."""
    return list(filter(None, map(title_words, boundary.split(text))))


def _is_same(one: Sequence[str], other: Sequence[str]) -> bool:
    """Allows for hyphens, and for one slip of the keys."""
    if "".join(one) == "".join(other):
        return True
    differing = [pair for pair in zip(one, other, strict=False) if pair[0] != pair[1]]
    return len(one) == len(other) and len(differing) == 1 and _is_slip(*differing[0])


def _is_slip(one: str, other: str) -> bool:
    """One letter in a long word. Not at its start, where it makes “atypical” of “typical”."""
    longest, head = max(len(one), len(other)), _common_start(one, other)
    tail = _common_start(one[head:][::-1], other[head:][::-1])
    is_swap = head + tail == longest - 2 and sorted(one) == sorted(other)
    is_word = longest >= 6 and f"{one}{other}".isalpha()
    return is_word and head >= 2 and (head + tail == longest - 1 or is_swap)


def _common_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _mostly_in(words: set[str], others: set[str]) -> bool:
    joined = " ".join(others)
    lacking = [
        word
        for word in words - others
        if not any(_is_slip(word, other) for other in others)
        and not (len(word) > 2 and word in joined)
    ]
    return len(lacking) <= len(words) // 6
