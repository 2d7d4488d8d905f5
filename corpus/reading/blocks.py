"""Blocks are paragraphs, headings and list items: what every format is read into first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lxml.html import HtmlElement

from corpus.drafts import Link, SentenceDraft
from corpus.links.identifiers import DOI
from corpus.links.urls import web_url
from corpus.reading.sentences import split_sentences, trimmed

_BARE_LINK = re.compile(
    r"(?<![\w@/.])(?:(?:https?://|www\.|(?:dx\.)?doi\.org/|pubmed\.ncbi\.)[^\s<>\"“”]+"
    rf"|doi: ?{DOI}|PMID:? ?(?P<pmid>\d{{4,9}})\b)",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Block:
    """A link to a place in the same page has `#place` as its URL, until markers are resolved."""

    text: str = ""
    links: list[Link] = field(default_factory=list)
    kind: str = "body"
    # The elements around it, the innermost first.
    lineage: tuple[HtmlElement, ...] = ()
    # The ids by which the page's own links can point here.
    places: set[str] = field(default_factory=set)
    # Its number in an ordered list.
    number: int | None = None

    @property
    def web_links(self) -> list[Link]:
        return [link for link in self.links if not link.url.startswith("#")]

    @property
    def linked_share(self) -> float:
        return sum(link.end - link.start for link in self.links) / len(self.text)

    def free_positions(self) -> bytearray:
        """For each character, whether it is outside all links."""
        free = bytearray(b"\1" * len(self.text))
        for link in self.links:
            free[link.start : link.end] = bytes(link.end - link.start)
        return free


def link_bare_urls(block: Block) -> None:
    """Make links of the URLs, DOIs and PMIDs that are written out in the text."""
    free = block.free_positions()
    for found in _BARE_LINK.finditer(block.text):
        written = _without_punctuation(found[0])
        start, end = found.start(), found.start() + len(written)
        pubmed = found["pmid"] and f"https://pubmed.ncbi.nlm.nih.gov/{found['pmid']}/"
        if all(free[start:end]) and (url := pubmed or web_url(written)):
            block.links.append(Link(start, end, url))


def _without_punctuation(url: str) -> str:
    """Leave out what belongs to the sentence. A DOI's own brackets come in pairs, and stay."""
    depth = 0
    for position, character in enumerate(url):
        depth += (character in "([") - (character in ")]")
        if depth < 0:
            url = url[:position]
            break
    return url.rstrip(".,;:!?'’*…")


def sentences_of(blocks: Sequence[Block]) -> Iterator[SentenceDraft]:
    for paragraph, block in enumerate(blocks):
        links = sorted(block.web_links, key=lambda link: (link.start, link.end))
        if block.kind == "body":
            unbroken = [(link.start, link.end) for link in links]
        else:
            unbroken = [(0, len(block.text))]
        waiting = links[::-1]
        for start, end in split_sentences(block.text, unbroken):
            text, own = block.text[start:end], []
            while waiting and waiting[-1].start < end:
                link = waiting.pop()
                anchor = trimmed(text, max(link.start - start, 0), max(link.end - start, 0))
                if anchor[0] < anchor[1]:
                    own.append(Link(*anchor, link.url))
            yield SentenceDraft(text, tuple(own), paragraph, block.kind)
