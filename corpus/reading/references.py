"""Reference lists, and the numbered markers in the text that point into them."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from corpus import limits
from corpus.drafts import Link, ReferenceDraft
from corpus.links import leads_to_research
from corpus.links.journals import DEFAULT_DOMAINS
from corpus.reading.blocks import Block, link_bare_urls
from corpus.reading.listed import Entry, Marker, ReferenceList
from corpus.reading.sentences import NUMBERS

_SURE_LABEL = (
    r"(?:(?:journal|selected|scientific|key) )?references?(?: (?:list|cited|and notes))?"
    r"|bibliography|(?:works|literature|sources|studies) cited|citations?|(?:foot|end)notes"
    r"|(?:article|story|view|\d+) sources?|further reading"
)
# “Sources” may also head a section on the sources of vitamin D.
_DOUBTFUL_LABEL = r"sources?|notes|resources|more information|original (?:paper|study)|papers?"
_LABEL = re.compile(rf"(?:(?P<sure>{_SURE_LABEL})|{_DOUBTFUL_LABEL})(?: \(\d+\))? ?[:.]?", re.I)
_INLINE_LABEL = re.compile(rf"(?:{_SURE_LABEL}|sources?|more information) ?: ", re.IGNORECASE)
_LIST_NAMES = re.compile(
    r"(?<![a-z])(?<!has-)(references|ref-?list|footnotes?|endnotes|bibliography|citations|article-?sources)",
    re.IGNORECASE,
)
_RAISED = "[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}"
_ENTRY_NUMBER = re.compile(
    rf"\[(\d{{1,3}})\]:? ?|\(?(\d{{1,3}})[.)] |({_RAISED})|(\d\d?) (?=[A-Z])"
)
_FOOTNOTE = re.compile(rf"\[\d{{1,3}}\]:? |{_RAISED} ?[A-Z][a-z]")
_LEADER = re.compile(rf"^(?:\[\d{{1,3}}\]:?|\(?\d{{1,3}}[.)\]]?(?= )|{_RAISED}|[-*•†‡])")
_HINT_OF_ENTRY = re.compile(
    r"\bet al\b|\bdoi\b|https?://|\((19|20)\d\d\)|[.,] (19|20)\d\d[.;,]|\b(accessed|retrieved)\b",
    re.IGNORECASE,
)
# An entry that needs no heading: it opens with authors and has a year, or closes with its DOI.
_ENTRY = re.compile(
    r"(\[?\d{1,3}[.\]) ] ?)?[A-Z][\w'’-]+(,( ?[A-Z]\.){1,3}| [A-Z]{1,3})(,| &| and| et al|\.| \()"
    r".{0,600}(\((19|20)\d\d\)\.|\b(19|20)\d\d( \w{3}( \d+)?)?[;.] ?(\d|(?i:doi)|http))"
    r"|[^.]{3,80}, (19|20)\d\d\. DOI: |(?i:doi): ?(https?://|10\.)\S+$|10\.\d{4,9}/\S+$"
)
_PLAIN_MARKER = re.compile(
    rf"\[({NUMBERS})\]|\(({NUMBERS})\)(?=[.,;]|$)|(?<=[.!?] )\(({NUMBERS})\)"
    # A list in brackets is no count or age, wherever it stands. A paste glues its superscripts on.
    rf"|\(\d{{1,3}}(?:, \d{{1,3}}){{1,30}}\)|(?<=[a-z]{{3}}[.,]){NUMBERS}(?= [A-Z]|$)"
    rf"|(?:(?<=[a-z]{{4}})|(?<=[a-z)][.,])){_RAISED}"
)
_RANGE = re.compile(r"(\d+)(?: ?[–-] ?(\d+))?")
_WIDEST_RANGE = 30
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def is_reference_label(text: str) -> bool:
    return bool(_LABEL.fullmatch(text))


def names_references(block: Block) -> bool:
    """Whether the block's own first words, or the markup around it, call it a reference."""
    if _INLINE_LABEL.match(block.text):
        return True
    return any(
        _LIST_NAMES.search(" ".join(element.get(name, "") for name in ("class", "id", "role")))
        for element in block.lineage[:5]
        if element.tag not in ("html", "body", "main", "article") and element.find("h1") is None
    )


def mark_references(blocks: Sequence[Block]) -> None:
    named = [block for block in blocks if names_references(block)]
    # A class such as `has-footnotes` on the whole story names no list.
    if next((block for block in blocks if block.kind == "body"), None) in named[:2]:
        named = [block for block in named if _INLINE_LABEL.match(block.text)]
    entries = [*named, *(block for block in blocks if _ENTRY.match(block.text))]
    for position, block in enumerate(blocks):
        if label := _LABEL.fullmatch(block.text):
            section = list(takewhile(_continues_list, _after(blocks, position)))
            looks = [_looks_like_entry(each) for each in section]
            if label["sure"] or 2 * sum(looks) > len(looks):
                block.kind = "heading"
                # The story may go on after the list with no heading of its own.
                last = max((at for at, look in enumerate(looks) if look), default=len(looks))
                entries += section[: last + 1]
    entries += _footnotes(blocks)
    for entry in entries:
        if entry.kind == "body":
            entry.kind = "reference"
            link_bare_urls(entry)


def resolve_markers(blocks: Sequence[Block]) -> None:
    """Give each marker that points at a reference the link and the words of that reference."""
    by_place: dict[str, Entry] = {}
    by_number: dict[int, Entry] = {}
    entries, sources = [], set(map(id, _sources(blocks)))
    for parts in _entries(blocks):
        entry = Entry(parts[0], _text_of(parts), _best_link(parts), id(parts[0]) in sources)
        by_place |= {f"#{place}": entry for block in parts for place in block.places}
        if (number := _number_of(parts[0])) and (entry.url or number not in by_number):
            by_number[number] = entry
        entries.append(entry)
    listed = ReferenceList(entries)
    for block in blocks:
        if block.kind != "body":
            continue
        for link in block.web_links:
            for number in _numbers_in(block.text[link.start : link.end]):
                if number in by_number:
                    block.references += listed.linked_by(link, by_number[number])
        markers = [(it.start, it.end, by_place[it.url]) for it in block.links if it.url in by_place]
        block.links = [
            Link(link.start, link.end, by_place[link.url].url) if link.url in by_place else link
            for link in block.links
            if link.url in by_place or not link.url.startswith("#")
        ]
        if by_number:
            numbered, missing = _numbered_markers(block, by_number)
            block.references += missing
            block.links += [Link(start, end, entry.url) for start, end, entry in numbered]
            markers += numbered
        # A marker whose own entry has no link must not take that of another with its number.
        block.links = [link for link in block.links if link.url]
        block.references += listed.cited_in(block, markers)
    for entry in listed.uncited():
        whole = ReferenceDraft(0, len(entry.block.text), entry.text, entry.url)
        entry.block.references.append(whole)


def _sources(blocks: Sequence[Block]) -> Iterator[Block]:
    """Those under a heading that calls them references. Notes may be mere remarks."""
    are_sources = False
    for block in blocks:
        if block.kind != "reference":
            are_sources = is_reference_label(block.text) and "notes" not in block.text.lower()
        elif are_sources:
            yield block


def _entries(blocks: Sequence[Block]) -> list[list[Block]]:
    """One reference may be several blocks: its number, its text, and a line of links."""
    entries: list[list[Block]] = []
    for previous, block in zip([None, *blocks], blocks, strict=False):
        if block.kind != "reference":
            continue
        if previous and previous.kind == "reference" and _continues_entry(entries[-1], block):
            entries[-1].append(block)
        else:
            entries.append([block])
    return entries


def _continues_entry(entry: Sequence[Block], block: Block) -> bool:
    if _number_of(block) is not None or _is_bare_number(block):
        return False
    if _is_bare_number(entry[-1]):
        return True
    item, other = (next((e for e in b.lineage if e.tag == "li"), None) for b in (entry[-1], block))
    if item is not None or other is not None:
        return item is other
    return block.linked_share > 0.9 and not block.places and not entry[-1].web_links


def _is_bare_number(block: Block) -> bool:
    return bool(re.fullmatch(r"\[?\d{1,3}[.\]]?", block.text))


def _text_of(entry: Sequence[Block]) -> str:
    """Without its number, or the arrow that leads back to its marker."""
    text = " ".join(block.text for block in entry)[: limits.MAX_SENTENCE_CHARACTERS]
    return _LEADER.sub("", text).strip("↩↑^\ufe0e\ufe0f ")


def _numbered_markers(
    block: Block, entries: dict[int, Entry]
) -> tuple[list[Marker], list[ReferenceDraft]]:
    """Those that have entries, and then the numbers in square brackets that the list lacks."""
    free, markers, missing = block.free_positions(), [], []
    for marker in _PLAIN_MARKER.finditer(block.text):
        for found in _RANGE.finditer(marker[0].translate(_LOWERED)):
            start, end = marker.start() + found.start(), marker.start() + found.end()
            numbers = _spanned(found)
            if all(free[start:end]) and len(numbers) <= _WIDEST_RANGE:
                markers += [(start, end, entries[each]) for each in numbers if each in entries]
                if marker[1] and not any(each in entries for each in numbers):
                    missing.append(ReferenceDraft(start, end))
    return markers, missing


def _numbers_in(anchor: str) -> list[int]:
    """Those of a link whose words are only a marker, such as “3” or “[3-5]”."""
    marker = re.fullmatch(rf"[\[(]?({NUMBERS})[\])]?", anchor.translate(_LOWERED))
    ranges = map(_spanned, _RANGE.finditer(marker[1])) if marker else ()
    return [number for each in ranges if len(each) <= _WIDEST_RANGE for number in each]


def _spanned(found: re.Match[str]) -> range:
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def _footnotes(blocks: Sequence[Block]) -> Iterator[Block]:
    """Entries under no heading: those that a marker above points at, and `[3] …` lines."""
    pointed_at: set[str] = set()
    for block in blocks:
        if not pointed_at.isdisjoint(block.places) or _FOOTNOTE.match(block.text):
            yield block
        pointed_at.update(
            link.url[1:]
            for link in block.links
            if link.url.startswith("#")
            and re.fullmatch(r"[\[(]?\d{1,3}[\])]?|[*†‡]", block.text[link.start : link.end])
        )


def _after(blocks: Sequence[Block], position: int) -> Iterator[Block]:
    return (blocks[at] for at in range(position + 1, len(blocks)))


def _continues_list(block: Block) -> bool:
    return block.kind != "heading" and not is_reference_label(block.text)


def _looks_like_entry(block: Block) -> bool:
    is_bare_link = bool(block.links) and not block.text.endswith((".", "”"))
    is_numbered = _number_of(block) is not None
    hinted = _HINT_OF_ENTRY.search(block.text)
    return block.linked_share > 0.5 or is_bare_link or is_numbered or bool(hinted)


def _number_of(block: Block) -> int | None:
    written = _ENTRY_NUMBER.match(f"{block.text[:10]} ")
    return int("".join(written.groups("")).translate(_LOWERED)) if written else block.number


def _best_link(entry: Sequence[Block]) -> str:
    """An entry may link to its paper several times over, and to a search for it as well."""
    urls = [link.url for block in entry for link in block.web_links]
    return max(
        (url for url in urls if "scholar.google." not in url),
        key=lambda url: (leads_to_research(url, ()), leads_to_research(url, DEFAULT_DOMAINS)),
        default="",
    )
