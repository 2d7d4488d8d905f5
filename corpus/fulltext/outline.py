"""Finding the parts of a paper whose format does not name them: a PDF, or plain text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from corpus.fulltext.drafts import Block, Kind, WholePaper
from corpus.fulltext.markers import cites_in_parentheses, marked, names_other_work, without_marks
from corpus.fulltext.passages import HEADING_NUMBER, abstract_of, body_of, heading_words, plain


def _any_of(names: str) -> re.Pattern[str]:
    return re.compile(names, re.IGNORECASE)


_ABSTRACT = _any_of(r"(?:structured )?a ?b ?s ?t ?r ?a ?c ?t|summary")
_OPENING = _any_of(r"introduction|background|main(?: text)?")
_MAIN = _any_of(
    r"(?:(?:materials?|patients|subjects|participants|data|(?:research |study )?design) (?:and|&) "
    r"|online |star.)?method(?:s|ology)?(?:(?: and |/)(?:materials|design|analysis))?"
    r"|experimental(?: section| procedures)?|results?(?: and discussion)?|findings"
    r"|(?:general )?discussion(?: and conclusions?)?|conclusions?|concluding remarks"
)
REFERENCES = _any_of(
    r"references?(?: and notes| cited| list)?|bibliography|(?:literature|works) cited"
)
_CLOSING = _any_of(
    r"acknowledge?ments?|funding|(?:competing|conflicts? of|declarations? of(?: competing)?) "
    r"interests?|author\S* contributions?|data availability(?: statement)?|declarations"
    r"|appendi(?:x|ces)(?: \w)?|supp(?:lementary|orting) (?:materials?|information|data)"
    r"|tables|figures|figure (?:legends|captions)"
)
_IN_ABSTRACT = _any_of(
    r"(?:study )?(?:background|introduction|context|importance|rationale|objectives?|aims?|purpose"
    r"|design|settings?|participants|patients|subjects|materials?|method(?:s|ology)?|interventions?"
    r"|exposures?|main|primary|outcomes?|measure(?:ment)?s|results?|findings|principal|discussion"
    r"|conclusions?|interpretation|significance|limitations?|funding|trial registration)\b"
)
_CONCLUDES = _any_of(r"conclusion|interpretation")
_SAYS_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT|A B S T R A C T|SUMMARY|Summary(?=[:.]))\b\W*")
_KEYWORDS = _any_of(r"key ?words?\b|index terms\b")
_SMALL_PRINT = re.compile(
    r"©|(?i:copyright|citation:|cite this|to cite|received\b|accepted\b|published\b|editor:"
    r"|\W?correspond(?:ence|ing author)|e-?mail|doi\b|https?:|word count|running (?:title|head)"
    r"|this is an open.access|electronic supplementary|embargo)"
)
_PLACE = re.compile(r"\b(?:Universit|Department|Institut|School of|Hospital|Faculty|Cent(?:er|re))")
_SURNAME = r"(?:[a-z]{2,3} ){0,2}[A-ZÀ-Þ][\w'’-]+(?: [A-Z][\w-]+)?"
_REFERENCE = re.compile(
    rf"\W?\d{{1,3}}[.\])]?\s(?:{_SURNAME},? [A-Z]{{1,3}}[.,:]|(?:[A-Z]\.[ -]?){{1,3}}{_SURNAME},)"
    r".{10,600}\b(?:19|20)\d\d\b"
)
FEWEST_ABSTRACT_WORDS = 35
MOST_ABSTRACT_WORDS = 700
LAST_PAGE_OF_ABSTRACT = 5


def is_usual_heading(text: str) -> bool:
    words = heading_words(text) if len(text) < 60 else ""
    usual = (_ABSTRACT, _OPENING, _MAIN, REFERENCES, _CLOSING)
    return words[:1].isupper() and any(names.fullmatch(words) for names in usual)


def is_reference(text: str) -> bool:
    """An entry of a numbered list of references, which some journals print with no heading."""
    return bool(_REFERENCE.match(text))


def outlined(title: str, blocks: Sequence[Block]) -> WholePaper:
    """`blocks` is all that follows the title."""
    blocks = with_marks(list(_without_references(blocks)))
    start, end = _labelled_abstract(blocks) or _unlabelled_abstract(blocks)
    abstract = [replace(it, text=_without_label(it.text)) for it in blocks[start:end]]
    return whole_paper(title, abstract, _without_front_matter(blocks[end:]))


def with_marks(blocks: Sequence[Block]) -> list[Block]:
    """In a table, a number in brackets is a figure."""
    style = cites_in_parentheses([block.text for block in blocks if block.kind == Kind.TEXT])
    return [
        it if it.kind == Kind.TABLE_ROW else replace(it, text=marked(it.text, in_parentheses=style))
        for it in blocks
    ]


def whole_paper(title: str, abstract: Sequence[Block], body: Sequence[Block]) -> WholePaper:
    return WholePaper(
        title=plain(title), passages=abstract_of(abstract), body=body_of(list(_levelled(body)))
    )


def _is_heading(block: Block, *names: re.Pattern[str]) -> bool:
    words = heading_words(block.text) if block.kind == Kind.HEADING else ""
    return any(each.fullmatch(words) for each in names)


def _without_references(blocks: Sequence[Block]) -> Iterator[Block]:
    """A manuscript's tables and legends come after its references, and are kept."""
    opened: Block | None = None
    for block in blocks:
        if _is_heading(block, REFERENCES):
            opened = block
            yield replace(block, text="", level=1)
        elif opened and block.kind == Kind.HEADING:
            looks_alike = block.look and block.look == opened.look
            if is_usual_heading(block.text) or (looks_alike and not re.search(r"\d", block.text)):
                opened = None
                yield block
        elif block.label or not (opened or is_reference(block.text)):
            yield block


def _words(block: Block) -> int:
    return len(block.text.split()) if block.kind == Kind.TEXT else 0


def _is_prose(block: Block) -> bool:
    """Names, addresses and copyright lines are not."""
    words = block.text.split()
    if _words(block) < 8 or _SMALL_PRINT.match(block.text) or _KEYWORDS.match(block.text):
        return False
    in_lower_case = sum(word[0].islower() for word in words) / len(words)
    return in_lower_case > (0.65 if _PLACE.search(block.text) else 0.45)


def _without_label(text: str) -> str:
    label = _SAYS_ABSTRACT.match(text)
    return text[label.end() :] if label else text


def _labelled_abstract(blocks: Sequence[Block]) -> tuple[int, int] | None:
    for index, block in enumerate(blocks):
        if (block.page or 0) > LAST_PAGE_OF_ABSTRACT or _is_heading(block, _MAIN):
            break
        # A manuscript's title page may say “Abstract: 250 words”.
        is_run_in = _SAYS_ABSTRACT.match(block.text) and _is_prose(block)
        if is_run_in or _is_heading(block, _ABSTRACT):
            start = index if is_run_in else index + 1
            while start < len(blocks) and _KEYWORDS.match(blocks[start].text):
                start += 1
            if (end := _end_of_abstract(blocks, start)) > start:
                return start, end
    return None


def _unlabelled_abstract(blocks: Sequence[Block]) -> tuple[int, int]:
    """The first prose, if it comes before the body's first heading."""
    for index, block in enumerate(blocks):
        if _is_heading(block, _OPENING, _MAIN):
            end = _end_of_abstract(blocks, index)
            # Where the body's headings come round again, these were the abstract's own.
            again = any(_is_heading(each, _OPENING) for each in blocks[end:])
            has_parts = sum(each.kind == Kind.HEADING for each in blocks[index:end]) > 2
            return (index, end) if again and has_parts else (index, index)
        if _is_prose(block) and (_words(block) >= FEWEST_ABSTRACT_WORDS or _part_named(block)):
            start = index - 1 if index and _part_named(blocks[index - 1]) else index
            return start, _end_of_abstract(blocks, start, is_labelled=False)
    return 0, 0


def _part_named(block: Block) -> str:
    """The part of a structured abstract that this block opens, such as “results”."""
    if not (found := _IN_ABSTRACT.match(block.text)):
        return ""
    label = re.match(r"[^:.]{0,45}:|[A-Z, ]{4,45} |\w+\.? (?=[A-Z])", block.text)
    return found[0].lower().rstrip("s") if label or block.kind == Kind.HEADING else ""


def _end_of_abstract(blocks: Sequence[Block], start: int, *, is_labelled: bool = True) -> int:
    parts: set[str] = set()
    words, end, first_prose = 0, start, 0
    for index in range(start, len(blocks)):
        block, part = blocks[index], _part_named(blocks[index])
        if _KEYWORDS.match(block.text) or (words and _SMALL_PRINT.match(block.text)):
            return end
        if block.kind == Kind.HEADING:
            opens_body = _is_heading(block, _OPENING) and (words or parts)
            is_repeated = part in parts or (words and not parts)
            if not part or opens_body or is_repeated:
                return end
        elif words and not part and blocks[index - 1].kind != Kind.HEADING:
            # An abstract seldom cites, so a body with no heading began after its first paragraph.
            if _cites(block):
                return end if parts else first_prose
            if not (is_labelled and _is_prose(block)) or any(map(_CONCLUDES.match, parts)):
                return end
        parts |= {part} - {""}
        words += _words(block)
        if words > MOST_ABSTRACT_WORDS and first_prose:
            return end if parts else first_prose
        if block.kind == Kind.TEXT:
            end, first_prose = index + 1, first_prose or index + 1
    return end


def _cites(block: Block) -> bool:
    return bool(without_marks(block.text)[1]) or names_other_work(block.text)


def _without_front_matter(blocks: Sequence[Block]) -> list[Block]:
    """Keywords, addresses and dates lie between the abstract and the body."""
    for index, block in enumerate(blocks):
        if _is_heading(block, _OPENING, _MAIN) or block.label:
            return list(blocks[index:])
        if _is_prose(block):
            before = blocks[index - 1] if index else block
            has_heading = before.kind == Kind.HEADING and not _KEYWORDS.match(before.text)
            return list(blocks[index - has_heading :])
    return list(blocks)


def _levelled(blocks: Sequence[Block]) -> Iterator[Block]:
    """A heading's level: by its number, else its name, else the look of those before it."""
    levels: dict[str, int] = {}
    top: Block | None = None
    level = 0
    for block in blocks:
        if block.kind != Kind.HEADING:
            yield block
            continue
        number = HEADING_NUMBER.match(block.text)
        # Where all headings look alike, the unusual ones are parts of the methods or the results.
        in_main = top is not None and _is_heading(top, _MAIN)
        if block.level:
            level = block.level
        elif number and number[1]:
            level = number[1].count(".") + 1
        elif is_usual_heading(block.text) and not (in_main and levels.get(block.look, 1) > 1):
            level = 1
        elif levels.get(block.look) == 1:
            level = 2 if in_main else 1
        else:
            level = levels.get(block.look, level + 1)
        levels.setdefault(block.look, level)
        top = block if level == 1 else top
        yield replace(block, level=level)
