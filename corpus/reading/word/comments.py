"""The sources that people give in comments. Factcheck's own comments give none."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from corpus.drafts import Link
from corpus.links import leads_to_research, link_key
from corpus.links.journals import DEFAULT_DOMAINS
from corpus.reading.sentences import Span, split_sentences, trimmed
from corpus.reading.word.contents import Contents
from corpus.reading.word.layout import Line, lines_of
from corpus.reading.word.package import ID, Element, W
from corpus.reading.word.sources import CitedWorks, link_fields, papers_in

# They are known by their first words, since Word can strip authors, and a desk may have this name.
OWN_OPENING = "Factcheck verdict:"


def text_of(comment: Element) -> list[str]:
    paragraphs = comment.iter(f"{W}p")
    return ["".join(text.text or "" for text in each.iter(f"{W}t")) for each in paragraphs]


def _is_own(comment: Element) -> bool:
    return "".join(text_of(comment)).startswith(OWN_OPENING)


def sources_in_comments(contents: Contents) -> dict[str, list[str]]:
    """By the id of each comment that has a link."""
    found: dict[str, list[str]] = {}
    if part := contents.package.related("comments"):
        for comment in contents.package.part(part).iterchildren(f"{W}comment"):
            paragraphs = [] if _is_own(comment) else contents.read(comment, part)
            lines = (line for paragraph in paragraphs for line in lines_of(paragraph.pieces))
            if urls := list(dict.fromkeys(chain.from_iterable(map(_sources, lines)))):
                found[comment.get(ID, "")] = urls
    return found


def commented_links(line: Line, sources: Mapping[str, Sequence[str]]) -> Iterator[Link]:
    """Each source once for each sentence that its comment lies on, unless that cites it already."""
    if not line.comments:
        return
    text, links = line.block.text, line.block.web_links
    sentences = split_sentences(text, [(link.start, link.end) for link in links])
    cited = {
        (sentence, link_key(link.url))
        for link in links
        for sentence in _overlapping(sentences, (link.start, link.end))
    }
    for comment, span in sorted(line.comments.items(), key=lambda each: (each[1], each[0])):
        start, end = span if re.search(r"\w", text[slice(*span)]) else _word_at(text, span[0])
        for sentence in _overlapping(sentences, (start, end)):
            anchor = trimmed(text, max(start, sentence[0]), min(end, sentence[1]))
            for url in sources[comment] if re.search(r"\w", text[slice(*anchor)]) else ():
                if (sentence, link_key(url)) not in cited:
                    cited.add((sentence, link_key(url)))
                    yield Link(*anchor, url)


def _sources(line: Line) -> list[str]:
    """Links to sites that are not known as research too: a project may know them."""
    link_fields(line, CitedWorks())
    urls = [link.url for link in line.block.web_links]
    others = [url for url in urls if not leads_to_research(url, DEFAULT_DOMAINS)]
    return [*papers_in(line.block), *others]


def _overlapping(sentences: Sequence[Span], span: Span) -> Sequence[Span]:
    first = bisect_right(sentences, span[0], key=lambda sentence: sentence[1])
    return sentences[first : bisect_left(sentences, span[1], key=lambda sentence: sentence[0])]


def _word_at(text: str, at: int) -> Span:
    """For a comment on no words: the one before it, or else the first."""
    near = re.compile(r"\w+").finditer(text, max(0, at - 100), at + 100)
    words = [word.span() for word in near]
    return ([word for word in words if word[0] < at][-1:] or words or [(at, at)])[0]
