"""Texts with labelled spans, as brat, doccano and Label Studio hold them, to documents and back."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate

from annotations.answers.validation import NEIGHBOURS
from annotations.interchange.checks import check_count, checked
from annotations.interchange.offsets import checked_span, occurrences
from annotations.interchange.reading import Entry, Reading, checked_sentence
from annotations.interchange.records import (
    AnswerRecord,
    ClaimRecord,
    Document,
    Judgement,
    LinkRecord,
    Span,
    SuggestionRecord,
    Task,
    stands_in,
)
from corpus.drafts import Link, SentenceDraft
from corpus.files import values
from corpus.files.problems import FieldError, Place, Problem, quoted
from corpus.files.shelves import Shelf
from corpus.files.tables import column_key
from corpus.reading import split_sentences

CLAIM, LINK = "Claim", "Link"
CLAIM_LABELS = {"claim", "che", "checkworthy"}
LINK_LABELS = {"link", "anchor", "citation"}
# A text up to this long is the unit that its annotators saw, so it is not split into sentences.
LONGEST_UNSPLIT = 600


@dataclass(frozen=True)
class Mark:
    label: str
    fragments: tuple[Span, ...]
    url: str = ""  # Of a link.
    cites: tuple[Span, ...] = ()  # The links that relations tie a claim to.

    @property
    def extent(self) -> Span:
        return self.fragments[0][0], self.fragments[-1][1]

    @property
    def is_link(self) -> bool:
        return column_key(self.label) in LINK_LABELS


@dataclass(frozen=True)
class Marking:
    """One person's or one model's marks on a text. `record` says whose, and lacks its content."""

    record: AnswerRecord | SuggestionRecord
    marks: Sequence[Mark]
    # Whether no marks means "no claim", and not "nobody has looked yet".
    is_submitted: bool = False


@dataclass(frozen=True)
class MarkedText:
    place: Place
    text: str
    markings: Sequence[Marking]
    links: Sequence[Link] = field(default_factory=list)  # Given beside the text, not as marks.


def link_beside(text: str, data: Mapping[str, object], prefix: str = "") -> list[Link]:
    """The link that a text's metadata gives as `url`, with `start` and `end` or an `anchor`."""
    url = values.address(data.get("url"), f"{prefix}url")
    anchor = values.text(data.get("anchor"), f"{prefix}anchor")
    if anchor and "start" in data:
        return [Link(*checked_span(text, data["start"], data.get("end"), f"{prefix}start"), url)]
    if anchor and not (found := occurrences(text, anchor)):
        raise FieldError(f"{prefix}anchor", f"{quoted(anchor)} is not in the text.")
    return [Link(*(found[0] if anchor else (0, len(text))), url)] if anchor or url else []


def documents_from(texts: Iterable[MarkedText | Problem], reading: Reading) -> Iterator[Entry]:
    """Make documents of marked texts, which wait on disk until all the file's labels are known."""
    entries, labels = Shelf[MarkedText | Problem](), _Labels()
    for entry in texts:
        entries.put(entry)
        if isinstance(entry, MarkedText):
            labels.add(entry)
    is_claim = labels.claim_test(reading)
    for entry in entries:
        try:
            yield entry if isinstance(entry, Problem) else _document(entry, is_claim, reading)
        except FieldError as error:
            yield error.at(entry.place)


class _Labels:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.first: dict[str, Place] = {}

    def add(self, text: MarkedText) -> None:
        for label in (m.label for by in text.markings for m in by.marks if not m.is_link):
            self.counts[label] += 1
            self.first.setdefault(label, text.place)

    def claim_test(self, reading: Reading) -> Callable[[Mark], bool]:
        """The user's labels, or else those named for claims, or else every label."""
        present = set(map(column_key, self.counts))
        wanted = set(map(column_key, reading.options.labels)) or present & CLAIM_LABELS or present
        for label, count in self.counts.items():
            if column_key(label) not in wanted & CLAIM_LABELS:
                fate = "read as claims" if column_key(label) in wanted else "left out"
                note = f"Spans labelled {quoted(label)}, {fate}"
                reading.notes.count(note, self.first[label], count)
        return lambda mark: not mark.is_link and column_key(mark.label) in wanted


def _document(marked: MarkedText, is_claim: Callable[[Mark], bool], reading: Reading) -> Document:
    text = marked.text
    marks = [mark for marking in marked.markings for mark in marking.marks]
    check_count(max((len(marking.marks) for marking in marked.markings), default=0), "")
    given = _given_links(marked, [mark for mark in marks if mark.is_link])
    whole = [(link.start, link.end) for link in given] + [m.extent for m in marks if is_claim(m)]
    units = _Units(text, whole)
    links = {(link.start, link.end): units.link(link) for link in given}

    anchors = list(links)

    def links_for(mark: Mark) -> list[Span]:
        """A claim's links: those tied to it, else the nearest in its own or the next sentence."""
        own = units.position(mark.extent)
        distances = {a: (abs(units.position(a) - own), _gap(a, mark.extent)) for a in anchors}
        near = sorted(
            (a for a in anchors if distances[a][0] <= NEIGHBOURS), key=distances.__getitem__
        )
        return (
            [a for a in mark.cites if distances[a][0] <= NEIGHBOURS] or near[:1] or [stand_in(own)]
        )

    def stand_in(position: int) -> Span:
        if (span := units.spans[position]) not in links:
            links[span] = units.link(Link(*span, ""))
            what = "Sentences with no link, where the whole sentence stands in for one"
            reading.notes.count(what, marked.place)
        return span

    tied = [[(links_for(m), m) for m in by.marks if is_claim(m)] for by in marked.markings]
    if not links and len(units.spans) == 1 and any(by.is_submitted for by in marked.markings):
        stand_in(0)
    for marking, claims in zip(marked.markings, tied, strict=True):
        if marking.marks or marking.is_submitted:
            for span, link in links.items():
                _answer(link, marking, [units.claim(mark) for to, mark in claims if span in to])
    return checked(Document(units.sentences, links=[links[span] for span in sorted(links)]))


def _given_links(marked: MarkedText, marks: list[Mark]) -> list[Link]:
    urls = {(link.start, link.end): link.url for link in marked.links}
    # A URL with no anchor belongs to the link that was marked.
    loose_url = urls.pop((0, len(marked.text)), "") if marks else ""
    for mark in marks:
        urls[mark.extent] = mark.url or urls.get(mark.extent) or loose_url
    return [Link(*span, url) for span, url in urls.items()]


def _answer(link: LinkRecord, marking: Marking, claims: list[ClaimRecord]) -> None:
    link.spans = link.spans or Task()
    no_paper = marking.record.content.no_paper and not claims
    content = Judgement(tuple(sorted(set(claims))), no_paper)
    if isinstance(marking.record, AnswerRecord):
        link.spans.answers.append(replace(marking.record, content=content))
    else:
        link.spans.suggestions.append(replace(marking.record, content=content))


def _gap(one: Span, other: Span) -> int:
    return max(one[0] - other[1], other[0] - one[1], 0)


class _Units:
    """A text's sentences, run together wherever a span would otherwise be cut."""

    def __init__(self, text: str, whole: list[Span]) -> None:
        self.spans: list[Span] = []
        cut = split_sentences(text) if len(text) > LONGEST_UNSPLIT else []
        for start, end in sorted([*(cut or [(0, len(text))]), *whole]):
            if self.spans and start < self.spans[-1][1]:
                self.spans[-1] = (self.spans[-1][0], max(end, self.spans[-1][1]))
            else:
                self.spans.append((start, end))
        ends = [0, *(end for _, end in self.spans)]
        gaps = (text[ends[n] : start] for n, (start, _) in enumerate(self.spans))
        paragraphs = accumulate(int(n > 0 and "\n" in gap) for n, gap in enumerate(gaps))
        self.sentences = tuple(
            SentenceDraft(checked_sentence(text[start:end], "text"), paragraph=paragraph)
            for (start, end), paragraph in zip(self.spans, paragraphs, strict=True)
        )

    def position(self, span: Span) -> int:
        return bisect_right(self.spans, span[0], key=lambda unit: unit[0]) - 1

    def link(self, link: Link) -> LinkRecord:
        position = self.position((link.start, link.end))
        offset = self.spans[position][0]
        return LinkRecord(position, link.start - offset, link.end - offset, link.url)

    def claim(self, mark: Mark) -> ClaimRecord:
        position = self.position(mark.extent)
        offset = self.spans[position][0]
        return ClaimRecord(position, tuple((s - offset, e - offset) for s, e in mark.fragments))


class Excerpt:
    """For writing: a link's sentence, joined with the neighbours in which claims were marked."""

    def __init__(self, document: Document, link: LinkRecord, said: Iterable[Judgement]) -> None:
        used = [link.sentence, *(claim.sentence for each in said for claim in each.claims)]
        texts = [sentence.text for sentence in document.sentences[min(used) : max(used) + 1]]
        self.text = " ".join(texts)
        starts = accumulate((len(text) + 1 for text in texts), initial=0)
        self._starts = dict(enumerate(starts, start=min(used)))
        self.url = link.url
        offset = self._starts[link.sentence]
        self.anchor = (link.start + offset, link.end + offset)
        self.stands_in = stands_in(link, self.text)

    def anchor_for(self, said: Judgement) -> Span | None:
        """A stand-in is written only to show that somebody found no claim in its sentence."""
        return None if self.stands_in and said.claims else self.anchor

    def fragments(self, claim: ClaimRecord) -> list[Span]:
        offset = self._starts[claim.sentence]
        return [(start + offset, end + offset) for start, end in claim.fragments]


def settled_excerpts(documents: Iterable[Document]) -> Iterator[tuple[Excerpt, Judgement]]:
    for document in documents:
        for link in document.links:
            if link.spans and (settled := link.spans.settled):
                yield Excerpt(document, link, [settled]), settled
