"""The one normalisation that training and serving share.

The public data is tokenised, with Treebank quotes and <NUM> for each number; users' text is not.
Both are reduced to the same words here, and each word keeps its offsets in the original.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from ml.records import Span, SpanExample
from ml.spans.markers import find_markers

MAX_WORDS = 160
MAX_WORD_LENGTH = 40
NUMBER_FORM = "12"

_LETTER = r"[\w\u00ad\u0300-\u036f]"  # With soft hyphens and combining accents.
WORD = re.compile(
    rf"""(?P<number> <NUM> | \d+(?:[.,]\d+)*(?!\w) )
    | \w+(?=n['’]t\b) | n['’]t\b | ['’]\ ?(?:s|re|ve|ll)\b
    | {_LETTER}+ | `` | '' | --+ | \S""",
    re.VERBOSE,
)
SPELLINGS = {"``": '"', "''": '"', "--": "—", "–": "—", "`": "'"}
QUOTES = str.maketrans("‘’“”‐‑", "''\"\"--", " ")
NO_SPACE_BEFORE = {*".,;:!?%)]-/", "n't", "'s", "'re", "'ve", "'ll"}
NO_SPACE_AFTER = set("([$£€-/")

# Words `first` to `last` of a sentence, both included.
Run = tuple[int, int]


class Link(IntEnum):
    OUTSIDE = 0
    INSIDE = 1
    # The link is a marker such as "(1)", and this is the word before it.
    BEFORE_MARKER = 2


@dataclass(frozen=True)
class Word:
    form: str
    start: int
    end: int
    link: Link = Link.OUTSIDE
    after_marker: bool = False


def split_words(example: SpanExample) -> list[Word]:
    """The words around the link. Citation markers are left out, so no span can hold one."""
    markers = find_markers(example.text, example.link)
    words: list[Word] = []
    position = 0
    for start, end in (*markers, (len(example.text), len(example.text))):
        stretch = _words_between(example, position, start)
        if position and stretch:
            stretch[0] = replace(stretch[0], after_marker=True)
        words += stretch
        position = end
    if not any(word.link for word in words):
        words = mark_before(words, example.link[0])
    return around_link(words, MAX_WORDS)


def _words_between(example: SpanExample, start: int, end: int) -> list[Word]:
    words = []
    for match in WORD.finditer(example.text, start, end):
        if form := NUMBER_FORM if match["number"] else _form(match[0]):
            inside = match.start() < example.link[1] and example.link[0] < match.end()
            words.append(Word(form, *match.span(), Link.INSIDE if inside else Link.OUTSIDE))
    return words


def _form(word: str) -> str:
    form = unicodedata.normalize("NFKC", SPELLINGS.get(word, word).translate(QUOTES))
    visible = (letter for letter in form if unicodedata.category(letter)[0] not in "CZ")
    return "".join(visible)[:MAX_WORD_LENGTH]


def mark_before(words: Sequence[Word], offset: int) -> list[Word]:
    """The words as they are when the link is a marker at `offset`, either side of a full stop."""
    before = [i for i, word in enumerate(words) if word.end <= offset and word.form[0].isalnum()]
    marked = before[-1] if before else 0
    return [
        replace(word, link=Link.BEFORE_MARKER if index == marked else Link.OUTSIDE)
        for index, word in enumerate(words)
    ]


def around_link(words: list[Word], limit: int) -> list[Word]:
    """At most `limit` words, centred on the link."""
    if len(words) <= limit:
        return words
    linked = [index for index, word in enumerate(words) if word.link]
    first = min(max((linked[0] + linked[-1] + 1 - limit) // 2, 0), len(words) - limit)
    return words[first : first + limit]


def render(words: Sequence[Word]) -> tuple[str, list[int]]:
    """The words with ordinary spacing, as encoders expect them, and where each one starts."""
    text, starts = "", []
    attach, quoting = True, False
    for word in words:
        is_quote = word.form == '"'
        if not (attach or word.form in NO_SPACE_BEFORE or (is_quote and quoting)):
            text += " "
        starts.append(len(text))
        text += word.form
        quoting ^= is_quote
        attach = word.form in NO_SPACE_AFTER or (is_quote and quoting)
    return text, starts


def to_runs(words: Sequence[Word], spans: Iterable[Span]) -> list[Run]:
    """The words that each span touches. Spans that overlap become one run."""
    runs: list[Run] = []
    for start, end in sorted(spans):
        touched = [i for i, word in enumerate(words) if word.start < end and start < word.end]
        if touched and runs and touched[0] <= runs[-1][1]:
            runs[-1] = (runs[-1][0], max(runs[-1][1], touched[-1]))
        elif touched:
            runs.append((touched[0], touched[-1]))
    return runs


def to_spans(words: Sequence[Word], runs: Iterable[Run]) -> tuple[Span, ...]:
    """Offsets in the original text. A run that crosses a marker becomes two fragments."""
    spans: list[Span] = []
    for first, last in sorted(runs):
        fragments = [[words[first]]]
        for word in words[first + 1 : last + 1]:
            if word.after_marker:
                fragments.append([])
            fragments[-1].append(word)
        spans += [
            (fragment[0].start, fragment[-1].end)
            for fragment in fragments
            if any(word.form[0].isalnum() for word in fragment)
        ]
    return tuple(spans)


def to_tags(length: int, runs: Iterable[Run]) -> list[str]:
    tags = ["O"] * length
    for first, last in runs:
        tags[first : last + 1] = ["B", *"I" * (last - first)]
    return tags


def from_tags(tags: Sequence[str]) -> list[Run]:
    """The runs in BIO tags. As in CoNLL scoring, an I after an O begins one."""
    runs: list[Run] = []
    for index, tag in enumerate(tags):
        if tag == "I" and runs and runs[-1][1] == index - 1:
            runs[-1] = (runs[-1][0], index)
        elif tag != "O":
            runs.append((index, index))
    return runs
