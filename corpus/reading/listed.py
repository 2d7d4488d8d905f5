"""Tying the citations in a story's text to the entries in its list of references."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from corpus.drafts import Link, ReferenceDraft
from corpus.links import link_key
from corpus.reading.author_year import author_year_citations
from corpus.reading.blocks import Block
from corpus.reading.names import name_parts
from corpus.reading.works import Work, read_work

_SAME_AGAIN = re.compile(r"(?:ibid|idem|id)\b", re.IGNORECASE)
# What may stand between a citation and the link or marker that belongs to it.
_ADJOINS = re.compile(r"[ ,.:()\[]{0,4}")
# With more entries than this for one name and year, a citation cannot mean one of them.
_MOST_NAMESAKES = 30


@dataclass(eq=False)
class Entry:
    """A footnote, or one item of a list of references."""

    block: Block
    text: str
    url: str
    # It stands under a heading such as “References”, so it is no remark however little it says.
    is_source: bool = False

    @cached_property
    def work(self) -> Work:
        return read_work(self.text)


# Its start, its end, and the entry that it points at.
Marker = tuple[int, int, Entry]


class ReferenceList:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._parts = {entry: list(_run_together(entry)) for entry in entries}
        self._entries = [part for parts in self._parts.values() for part in parts]
        self._by_author: dict[tuple[str, int | None], list[Entry]] = defaultdict(list)
        self._meant: dict[Entry, list[Entry]] = {}
        self._cited: set[Entry] = set()
        for entry in self._entries:
            if entry.work.is_full:
                for name in {*name_parts(entry.work.first_author), entry.work.acronym}:
                    self._by_author[name, entry.work.year].append(entry)
        before: list[Entry] = []
        for entry in entries:
            before = before if _SAME_AGAIN.match(entry.text) else self._works_in(entry)
            self._meant[entry] = before

    def cited_in(self, block: Block, markers: Sequence[Marker]) -> list[ReferenceDraft]:
        """What the block's markers point at, and what it cites by author and year."""
        found = [(start, end, each) for start, end, to in markers for each in self._meant[to]]
        taken = bytearray(len(block.text) + 1)
        for start, end, _ in found:
            taken[start:end] = b"\1" * (end - start)
        links = {at: link.url for link in block.links for at in range(link.start, link.end)}
        for cited in author_year_citations(block.text, self._entry_for):
            gap = _ADJOINS.match(block.text, cited.end)
            assert gap
            reach = range(cited.start, gap.end() + 1)
            if not any(taken[at] for at in reach):
                entry = self._entry_for(cited.text) or Entry(block, cited.text, "")
                self._cited.add(entry)
                url = next((links[at] for at in reach if at in links), entry.url)
                found.append((cited.start, cited.end, replace(entry, url=url)))
        self._cited.update(entry for _, _, entry in (*found, *markers))
        return [ReferenceDraft(start, end, entry.text, entry.url) for start, end, entry in found]

    def linked_by(self, link: Link, entry: Entry) -> list[ReferenceDraft]:
        """The work in a marker's entry to whose paper the marker links directly."""
        key = link_key(link.url)
        parts = (part for meant in self._meant[entry] for part in self._parts.get(meant, [meant]))
        works = [part for part in parts if part.url and link_key(part.url) == key]
        self._cited.update(works)
        return [ReferenceDraft(link.start, link.end, work.text, link.url) for work in works]

    def uncited(self) -> list[Entry]:
        """The whole references at which nothing in the text points."""
        cited = {entry.text for entry in self._cited}
        return [
            entry
            for entry in self._entries
            if entry.text not in cited and entry.work.is_full and entry.work.authors
        ]

    def _works_in(self, entry: Entry) -> list[Entry]:
        """A footnote may be a reference, cite some by author and year, or only make a remark."""
        if entry.url or (entry.work.is_full and (entry.work.title or entry.work.place)):
            return [entry]
        texts = [each.text for each in author_year_citations(entry.text, self._entry_for)]
        if not texts and entry.work.is_bare:
            texts = [entry.text]
        cited = [self._entry_for(text) or Entry(entry.block, text, "") for text in texts]
        return cited or ([entry] if entry.work.is_full or entry.is_source else [])

    def _entry_for(self, text: str) -> Entry | None:
        """The one entry that “Lee et al., 2020” can mean."""
        cited = read_work(text)
        name = "".join(name_parts(cited.first_author)[-1:])
        entries = self._by_author.get((name, cited.year), [])
        if len(entries) > _MOST_NAMESAKES:
            return None
        others = {part for name in cited.names[1:] for part in name_parts(name)}
        fitting = {
            entry.text: entry
            for entry in entries
            if others <= set(name_parts(entry.work.authors))
            and (entry.work.letter == cited.letter or not entry.work.letter)
        }
        alike = [each for each in fitting.values() if _size(each.work) == _size(cited)]
        found = list(fitting.values()) if len(fitting) == 1 else alike
        return found[0] if len(found) == 1 else None


def _size(work: Work) -> int:
    """How many authors it has, up to three."""
    if work.has_others:
        return 3
    if work.is_bare:
        return min(len(work.names), 3)
    names = re.split(r"(?:,? (?:and|&)|[,;]) (?![A-Z]\.)", work.authors)
    return min(len(names), 3)


def _run_together(entry: Entry) -> Iterator[Entry]:
    """In plain text, an entry that ends in an address looks wrapped, and takes in the next."""
    block, start, url = entry.block, 0, ""
    for link in sorted(block.web_links, key=lambda link: link.start)[:50]:
        url = url or link.url
        following = read_work(block.text[link.end :].lstrip(". ")[:600])
        if following.title and following.year and block.text[link.end :].startswith(" "):
            yield Entry(block, block.text[start : link.end].strip(), url)
            start, url = link.end, ""
    yield Entry(block, block.text[start:].strip(), url) if start else entry
