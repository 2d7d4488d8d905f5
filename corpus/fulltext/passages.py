"""From a paper's blocks, whatever their format was, to its passages."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from corpus import limits
from corpus.drafts import PassageDraft
from corpus.fulltext.drafts import PAGE_TURN, Block, BodyPassage, Kind
from corpus.fulltext.markers import names_other_work, without_marks
from corpus.fulltext.tables import labels_in
from corpus.reading.abstracts import section_passages
from corpus.reading.sentences import split_sentences
from corpus.text import one_line, visible
from jobs.errors import UserError

# As in “2.1 Methods” or “IV. Results”.
HEADING_NUMBER = re.compile(
    r"(?:(\d{1,2}(?:\.\d{1,2}){0,3})\.?|[IVX]{1,4}\.|[A-H]\.)\s+(?:\|\s)?(?=[^\W\d])(?![a-z])"
)
_STRAY_SPACE = re.compile(r"(?<=[(\[]) | (?=[)\]]|[,.;](?: |$))")
LONGEST_HEADING = 200


def check_length(characters: int, name: str) -> None:
    if characters > limits.MAX_PAPER_CHARACTERS:
        raise UserError(
            f"“{name}” has more than the limit of {limits.MAX_PAPER_CHARACTERS:,} characters. "
            "Give the paper without its supplements."
        )


def plain(text: str) -> str:
    return _STRAY_SPACE.sub("", one_line(without_marks(text)[0]))


def heading_words(text: str) -> str:
    """A heading without its number, its last stop, or the capitals that it was printed in."""
    words = plain(text)
    if number := HEADING_NUMBER.match(words):
        words = words[number.end() :]
    words = words.rstrip(" .:")[:LONGEST_HEADING]
    return words.capitalize() if words.isupper() and len(words) > 5 else words


def abstract_of(blocks: Iterable[Block]) -> tuple[PassageDraft, ...]:
    sections: list[tuple[str, list[str]]] = [("", [])]
    for block in blocks:
        if block.kind == Kind.HEADING:
            sections.append((heading_words(block.text), []))
        elif block.kind == Kind.TEXT:
            sections[-1][1].append(plain(block.text))
    return section_passages((label, "\n\n".join(texts)) for label, texts in sections)


def body_of(blocks: Sequence[Block]) -> tuple[BodyPassage, ...]:
    """A table or a figure belongs to the section that first mentions it, wherever it is printed."""
    placed = list(_with_sections(blocks))
    homes: dict[str, str] = {}
    for block, section in placed:
        if block.kind == Kind.TEXT:
            for label in labels_in(block.text):
                homes.setdefault(label, section)
    passages: list[BodyPassage] = []
    for block, section in placed:
        if block.label:
            section = ": ".join(filter(None, [homes.get(block.label, section), block.label]))
        paragraph = passages[-1].paragraph + 1 if passages else 0
        passages += (replace(it, section=section, paragraph=paragraph) for it in _sentences(block))
    return tuple(passages)


def opening_of(body: Sequence[BodyPassage]) -> tuple[PassageDraft, ...]:
    """What stands in for the abstract of a paper that has none, such as a letter."""
    opening: list[BodyPassage] = []
    length = 0
    for passage in body:
        is_new = opening and passage.paragraph != opening[-1].paragraph
        if length > 3000 or (is_new and length > 300):
            break
        if passage.kind == Kind.TEXT:
            opening.append(passage)
            length += len(passage.text)
    return tuple(PassageDraft(passage.text, passage.section) for passage in opening)


def _with_sections(blocks: Iterable[Block]) -> Iterator[tuple[Block, str]]:
    path: dict[int, str] = {}
    for block in blocks:
        if block.kind == Kind.HEADING:
            path = {level: words for level, words in path.items() if level < block.level}
            path[block.level] = heading_words(block.text)
        else:
            yield block, ": ".join(filter(None, path.values()))


def _sentences(block: Block) -> Iterator[BodyPassage]:
    pages = (one_line(visible(piece)) for piece in block.text.split(PAGE_TURN))
    text, marks = without_marks(PAGE_TURN.join(pages))
    turns = [turn.start() for turn in re.finditer(PAGE_TURN, text)]
    is_whole = block.kind == Kind.TABLE_ROW and len(text) <= limits.MAX_SENTENCE_CHARACTERS
    for start, end in [(0, len(text))] if is_whole else split_sentences(text):
        sentence = plain(text[start:end])
        if any(map(str.isalnum, sentence)):
            has_mark = bisect_left(marks, start) < bisect_left(marks, end)
            yield BodyPassage(
                sentence,
                page=block.page and block.page + bisect_left(turns, start),
                kind=block.kind.value,
                cites_others=has_mark or names_other_work(sentence),
            )
