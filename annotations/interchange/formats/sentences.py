"""Tables of sentences: a row for each link, or a JSON object with a list of `citations`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from annotations.answers.validation import MAX_CLAIMS
from annotations.interchange.checks import check_count
from annotations.interchange.offsets import checked_span, fragments_of, occurrences
from annotations.interchange.reading import Entry, Reading, checked_sentence
from annotations.interchange.records import (
    ClaimRecord,
    Document,
    LinkRecord,
    Span,
    span_task,
    stands_in,
)
from corpus.drafts import Link, PaperDraft, SentenceDraft
from corpus.files import values
from corpus.files.papers import PAPER_FIELDS, identified_url
from corpus.files.problems import FieldError, Place, Problem, Row, quoted, read_each
from corpus.files.records import passages_of
from corpus.files.shapes import from_json
from corpus.files.shelves import Shelf
from corpus.files.tables import Fields
from corpus.files.writing import csv_chunks, json_lines_chunks
from corpus.links import link_key

FIELDS: Fields = {
    "text": ("text", "sentence", "sentencetext", "newssentence"),
    "url": ("url", "link", "href", "linkurl", "citedurl", "citationurl", "paperurl"),
    "anchor": ("anchor", "anchortext", "linktext"),
    "claim": ("claim", "claimtext"),
    "abstract": ("abstract", "abstracttext"),
    "title": ("title", "papertitle"),
    "doi": PAPER_FIELDS["doi"],
    "pmid": PAPER_FIELDS["pmid"],
    "pmcid": PAPER_FIELDS["pmcid"],
    "start": ("start", "linkstart", "anchorstart"),
    "end": ("end", "linkend", "anchorend"),
    "citations": ("citations",),
}

Sentences = Iterable[tuple[str, list[Link]]]


@dataclass(frozen=True)
class _Citation:
    start: int
    end: int
    url: str = ""


def read(rows: Iterable[Row | Problem], reading: Reading) -> Iterator[Entry]:
    """Rows that repeat a sentence give it several links, and those that repeat a link, claims."""
    reader = _Reader(reading)
    yield from (outcome for outcome in read_each(rows, reader.add) if outcome)
    yield from reader.documents


def write_json_lines(sentences: Sentences) -> Iterator[bytes]:
    return json_lines_chunks(
        {"text": text, "citations": [vars(link) for link in _real_links(text, links)]}
        for text, links in sentences
    )


def write_csv(sentences: Sentences) -> Iterator[bytes]:
    def rows() -> Iterator[list[object]]:
        for text, links in sentences:
            cells = [
                [k.url, text[k.start : k.end], k.start, k.end] for k in _real_links(text, links)
            ]
            yield from ([text, *link] for link in cells or [[""] * 4])

    return csv_chunks(["text", "url", "anchor", "start", "end"], rows())


def _real_links(text: str, links: list[Link]) -> list[Link]:
    return [link for link in links if not stands_in(link, text)]


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self.author, self.notes = reading.author, reading.notes
        self.documents = Shelf[Document]()
        self.papers = Shelf[tuple[Place, PaperDraft]]()

    def add(self, row: Row) -> None:
        """Changes nothing until the whole row has been found good."""
        get = row.values.get
        text = checked_sentence(values.required_text(get("text"), "text"), "text")
        offsets = [values.whole_number(get(name), name) for name in ("start", "end")]
        if offsets == [None, None] and not isinstance(get("citations"), list):
            text = text.strip()  # No offset depends on the spaces around the cell.
        document = self.documents.get(text) or Document((SentenceDraft(text),))

        if isinstance(listed := get("citations"), list):
            links = _listed_links(text, listed)
        else:
            links = self._links(row, document, offsets)
        check_count(len(document.links) + len(links), "url")
        if not links:
            self.notes.count("Rows with no link, stored with nothing to check", row.place)
        for link in links:
            self._merge(document, link, row.place)
        self.documents.put(document, text)

    def _links(self, row: Row, document: Document, offsets: list[int | None]) -> list[LinkRecord]:
        text, get = document.sentences[0].text, row.values.get
        url = (
            values.address(get("url"), "url")
            or identified_url(row)
            or values.hyperlink(*map(get, ("anchor", "title", "claim", "text")))
        )
        anchor, claim = (values.optional_text(get(name), name) for name in ("anchor", "claim"))
        paper = self._paper(row, url)
        fragments, is_repeated = fragments_of(text, claim, "claim") if claim else ((), False)

        if offsets != [None, None]:
            span = checked_span(text, offsets[0], offsets[1], "start")
            if anchor and text[slice(*span)].split() != anchor.split():
                covered = quoted(text[slice(*span)])
                raise FieldError("anchor", f"Start and end cover {covered}, not {quoted(anchor)}.")
        elif not (url or claim or paper):
            if anchor:
                raise FieldError("url", "The anchor leads nowhere. Give its URL, or clear it.")
            return []
        elif anchor:
            span = self._find_anchor(document, anchor, url, row.place)
        elif url and url in text:
            span = (text.index(url), text.index(url) + len(url))
        else:
            span = (0, len(text))
            self.notes.count("Rows with no anchor, where the whole sentence is the link", row.place)

        if is_repeated:
            self.notes.count(
                "Claims that occur twice in their text; the first was taken", row.place
            )
        if paper and url and not self.papers.get(link_key(url)):
            self.papers.put((row.place, paper), link_key(url))
        spans = span_task(self.author, [ClaimRecord(0, fragments)]) if fragments else None
        return [LinkRecord(0, *span, url, paper, spans)]

    def _paper(self, row: Row, url: str) -> PaperDraft | None:
        title = values.optional_text(row.values.get("title"), "title")
        if not (passages := passages_of(row.values.get("abstract"))):
            if title:
                self.notes.count("Paper titles left out, as their row has no abstract", row.place)
            return None
        paper = PaperDraft(title, passages, url)
        place, first = self.papers.get(link_key(url)) or (row.place, paper)
        if first.passages != passages:
            raise FieldError("abstract", f"{place} gives this paper another abstract. Keep one.")
        return paper

    def _find_anchor(self, document: Document, anchor: str, url: str, place: Place) -> Span:
        found = occurrences(document.sentences[0].text, anchor)
        if not found:
            raise FieldError("anchor", f"{quoted(anchor)} is not in the text. Copy it exactly.")
        if len(found) > 1:
            self.notes.count(
                "Anchors that occur twice in their text; the first free one was taken "
                "(“start” and “end” columns choose another)",
                place,
            )
        taken = {(link.start, link.end) for link in document.links if link.url != url}
        return next((span for span in found if span not in taken), found[0])

    def _merge(self, document: Document, link: LinkRecord, place: Place) -> None:
        same = next((other for other in document.links if other.key == link.key), None)
        if same is None:
            document.links.append(link)
            return
        tasks = [task for task in (same.spans, link.spans) if task]
        claims = {claim for task in tasks for claim in task.answers[0].content.claims}
        if len(claims) > MAX_CLAIMS:
            raise FieldError("claim", f"Its link has more than the limit of {MAX_CLAIMS} claims.")
        self.notes.count("Rows that repeat a sentence's link, which is stored once", place)
        same.paper = same.paper or link.paper
        same.spans = span_task(self.author, list(claims)) if claims else None


def _listed_links(text: str, listed: list[object]) -> list[LinkRecord]:
    listed = [_with_numbers(each, f"citations[{n}]") for n, each in enumerate(listed)]
    return [
        LinkRecord(
            0,
            *checked_span(text, each.start, each.end, f"citations[{n}]"),
            values.address(each.url, f"citations[{n}].url"),
        )
        for n, each in enumerate(from_json(list[_Citation], listed, "citations"))
    ]


def _with_numbers(citation: object, path: str) -> object:
    """Offsets may be in quotes, as those of a flat row may."""
    if not isinstance(citation, dict):
        return citation
    return citation | {
        key: values.whole_number(citation[key], f"{path}.{key}")
        for key in ("start", "end")
        if isinstance(citation.get(key), str)
    }
