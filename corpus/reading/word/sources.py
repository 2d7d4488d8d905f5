"""From links, citations and the marks of notes to the links of blocks."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from corpus.drafts import Link
from corpus.links import leads_to_research, link_key
from corpus.links.journals import DEFAULT_DOMAINS
from corpus.reading.blocks import Block, link_bare_urls
from corpus.reading.sentences import Span, trimmed
from corpus.reading.word.fields import Target
from corpus.reading.word.layout import Line

# A shorter title may be a part of another work's.
_DISTINCT_TITLE_LETTERS = 20
_ANOTHER_NAME = re.compile(r"PMID|PMC|PubMed|doi|CrossRef", re.IGNORECASE)
_SAME_AS_BEFORE = re.compile(r"\W*(ibid|idem|id\.)", re.IGNORECASE)


class CitedWorks:
    """The works that a reference manager cites with no address, to be found by their entries."""

    def __init__(self) -> None:
        self._places: dict[Target, str] = {}

    def url_of(self, target: Target) -> str:
        return target.url or "#" + self._places.setdefault(target, f"work {len(self._places)}")

    def place_among(self, blocks: list[Block]) -> None:
        """Give each its entry: the one that has its title, or else a new one at the end."""
        entries = [block for block in blocks if block.kind == "reference"]
        texts = [_letters(entry.text) + "\n" for entry in entries]
        whole, ends = "".join(texts), list(accumulate(map(len, texts)))
        for work, place in self._places.items():
            title = _letters(work.title)
            if len(title) >= _DISTINCT_TITLE_LETTERS and title in whole:
                entries[bisect_right(ends, whole.find(title))].places.add(place)
            else:
                blocks.append(Block(_entry(work), kind="reference", places={place}))


def link_fields(line: Line, works: CitedWorks) -> None:
    block = line.block
    for field, span in line.fields.items():
        for target in field.targets:
            link = Link(*_own_part(block.text, span, target), works.url_of(target))
            # Word processors cut one link into several where its formatting changes.
            if block.links and _continues(block.text, block.links[-1], link):
                link = Link(block.links.pop().start, link.end, link.url)
            if target.title or not _is_cross_reference(block.text, link):
                block.links.append(link)
    link_bare_urls(block)


def sources_of_note(blocks: Sequence[Block], place: str, earlier: list[str]) -> list[str]:
    """Where its mark leads. `earlier` is where that of the note before it does."""
    urls = []
    for number, block in enumerate(blocks):
        block.places.add(own := f"{place}.{number}")
        works = [link.url for link in block.links if link.url.startswith("#work ")]
        urls += [*papers_in(block), *works] or [f"#{own}"]
    is_ibid = blocks and _SAME_AS_BEFORE.match(blocks[0].text) and not blocks[0].links
    return earlier if is_ibid and earlier else list(dict.fromkeys(urls))


def papers_in(block: Block) -> list[str]:
    """One address for each paper. A reference may give its DOI, then its PMID, then its PMCID."""
    papers: dict[str, str] = {}
    kinds: set[str] = set()
    for link in sorted(block.web_links, key=lambda link: link.start):
        if not leads_to_research(link.url, DEFAULT_DOMAINS):
            continue
        key = link_key(link.url)
        kind = key.partition(":")[0]
        if not kinds or kind in kinds or not _ANOTHER_NAME.match(block.text, link.start):
            papers.setdefault(key, link.url)
            kinds.clear()
        kinds.add(kind)
    return list(papers.values())


def _continues(text: str, earlier: Link, link: Link) -> bool:
    is_next = 0 <= link.start - earlier.end <= 1 and not text[earlier.end : link.start].strip()
    return is_next and earlier.url == link.url


def _own_part(text: str, span: Span, work: Target) -> Span:
    """Of “(Boer 2016; Smith 2013)”, the words that name this work, if those are plain to see."""
    named = [part for part in _parts(text, span) if _names(text[slice(*part)], work)]
    return named[0] if len(named) == 1 else span


def _parts(text: str, span: Span) -> Iterator[Span]:
    if ";" in text[slice(*span)]:
        for part in re.compile(r"[^;()\[\]]+").finditer(text, *span):
            yield trimmed(text, *part.span())


def _names(words: str, work: Target) -> bool:
    return bool(work.authors) and work.authors[0] in words and work.year in words


def _is_cross_reference(text: str, link: Link) -> bool:
    """The 3 of “Section 3” must not turn the paragraph that it points at into a footnote."""
    is_bracketed = re.search(r"[\[(][\d,; –-]*$", text[max(0, link.start - 60) : link.start])
    return link.url.startswith("#") and text[link.start : link.end].isdigit() and not is_bracketed


def _entry(work: Target) -> str:
    names = f"{work.authors[0]} et al." if len(work.authors) > 2 else " and ".join(work.authors)
    parts = [f"{names} ({work.year})" if work.year else names, work.title, work.journal]
    return " ".join(f"{part.strip(' .')}." for part in parts if part)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())
