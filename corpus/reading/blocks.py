"""Blocks are paragraphs, headings and list items: what every format is read into first."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from lxml.html import HtmlElement

from corpus import limits
from corpus.drafts import Link, ReferenceDraft, SentenceDraft
from corpus.links.journals import DEFAULT_DOMAINS
from corpus.links.research import leads_to_research
from corpus.reading.bare_links import bare_links
from corpus.reading.sentences import Span, split_sentences, trimmed

_BRACKETED = re.compile(r"(?:(?:\([^()]{1,120}\)|\[[^\[\]]{1,120}\])[,;]? ?){1,10}(?:\. ?)?")


@dataclass(eq=False)
class Block:
    """A link to a place in the same page has `#place` as its URL, until markers are resolved.

    So a reader hands over a footnote or a reference, with or without a link, as a block of kind
    `reference` that has the place among its `places`, and links the citing words to `#place`.
    """

    text: str = ""
    links: list[Link] = field(default_factory=list)
    kind: str = "body"
    # The elements around it, the innermost first.
    lineage: tuple[HtmlElement, ...] = ()
    # The ids by which the page's own links can point here.
    places: set[str] = field(default_factory=set)
    # Its number in an ordered list.
    number: int | None = None
    references: list[ReferenceDraft] = field(default_factory=list)
    # Sources given in comments. Each lies in one sentence, and may lie over its links and markers.
    commented: list[Link] = field(default_factory=list)

    @property
    def web_links(self) -> list[Link]:
        return [link for link in self.links if not link.url.startswith("#")]

    @property
    def cites_research(self) -> bool:
        """Reading needs no database, so this goes by the default domains."""
        return any(leads_to_research(link.url, DEFAULT_DOMAINS) for link in self.web_links)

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
    block.links += [link for link in bare_links(block.text) if all(free[link.start : link.end])]


def sentences_of(blocks: Sequence[Block]) -> Iterator[SentenceDraft]:
    for paragraph, block in enumerate(blocks):
        links = sorted(block.web_links, key=lambda link: (link.start, link.end))
        if block.kind == "body":
            unbroken = [(link.start, link.end) for link in links]
        else:
            unbroken = [(0, len(block.text))]
        waiting = sorted([*links, *block.commented], key=lambda link: (link.start, link.end))[::-1]
        spans = _with_trailing_links(block, split_sentences(block.text, unbroken))
        references = _references_by_sentence(block, spans)
        for start, end in spans:
            text, own = block.text[start:end], []
            while waiting and waiting[-1].start < end:
                link = waiting.pop()
                anchor = trimmed(text, max(link.start - start, 0), max(link.end - start, 0))
                if anchor[0] < anchor[1]:
                    own.append(Link(*anchor, link.url))
            yield SentenceDraft(text, tuple(own), paragraph, block.kind, tuple(references[start]))


def _references_by_sentence(block: Block, spans: Sequence[Span]) -> dict[int, list[ReferenceDraft]]:
    """By where each sentence starts, and with offsets in that sentence."""
    placed = defaultdict(list)
    for reference in sorted(block.references, key=lambda each: each.start):
        at = max(bisect_right(spans, reference.start, key=lambda span: span[0]) - 1, 0)
        start, end = spans[at]
        anchor = max(reference.start, start), min(reference.end, end)
        opening = _BRACKETED.match(block.text, start, end)
        if (
            at
            and opening
            and anchor[1] <= opening.end()
            and not block.text[opening.end() : end][:1].islower()
        ):
            # In `It helps. (Lee 2020) So…` it cites the sentence before. Stored digests depend on
            # where sentences end, so it takes that one's last word for its anchor.
            start, end = spans[at - 1]
            anchor = max(block.text.rfind(" ", start, end) + 1, start), end
        if anchor[0] < anchor[1]:
            placed[start].append(replace(reference, start=anchor[0] - start, end=anchor[1] - start))
    return placed


def _with_trailing_links(block: Block, spans: Sequence[Span]) -> list[Span]:
    """Give back to each sentence the link after its full stop, as in `It helps. (Lee 2020) So…`."""
    free = block.free_positions()
    joined = list(spans[:1])
    for start, end in spans[1:]:
        cut = _end_of_citation(block.text, free, start, end)
        if start < cut <= joined[-1][0] + limits.MAX_SENTENCE_CHARACTERS:
            joined[-1] = (joined[-1][0], trimmed(block.text, start, cut)[1])
            start, end = trimmed(block.text, cut, end)
        if start < end:
            joined.append((start, end))
    return joined


def _end_of_citation(text: str, free: bytearray, start: int, end: int) -> int:
    """Where a citation that opens this span ends; `start` if there is none."""
    if found := _BRACKETED.match(text, start, end):
        cut = found.end()
        runs_on = cut < end and (text[cut].islower() or text[cut - 1] != " " or not free[cut - 1])
        is_sentence = re.search(r"[a-z]{3}[.!?][)\]]", found[0])
        return start if runs_on or is_sentence or all(free[start:cut]) else cut
    is_label = end - start < 40 and not any(free[start:end]) and text[end - 1] not in ".!?"
    return end if is_label else start
