"""doccano's JSON lines: a text with `[start, end, label]` spans, and any other keys as metadata."""

from collections.abc import Iterable, Iterator, Mapping

from annotations.interchange.formats import marked
from annotations.interchange.formats.marked import Excerpt, Mark, MarkedText, Marking
from annotations.interchange.offsets import checked_fragments, checked_span, verified
from annotations.interchange.reading import Entry, Reading, person
from annotations.interchange.records import AnswerRecord, Document, Judgement, Span
from corpus.files import values
from corpus.files.problems import FieldError, Problem, Row, quoted, read_each
from corpus.files.shapes import from_json
from corpus.files.writing import json_lines_chunks

SPAN_KEYS = ("label", "entities", "labels")


def has_spans(row: Row) -> bool:
    """Whether the labels are spans. doccano's classification projects use the same keys."""
    listed = (row.values.get(key) for key in SPAN_KEYS)
    return any(isinstance(s, list) and not any(isinstance(x, str) for x in s) for s in listed)


def read(rows: Iterable[Row | Problem], reading: Reading) -> Iterator[Entry]:
    return marked.documents_from(read_each(rows, lambda row: _text(row, reading)), reading)


def _text(row: Row, reading: Reading) -> MarkedText:
    get = row.values.get
    text = values.required_text(get("text", get("data")), "text")
    key = next((key for key in SPAN_KEYS if get(key)), "label")
    if not isinstance(listed := get(key) or [], list):
        raise FieldError(key, f"{quoted(listed)} is not a list of spans.")
    marks = [_mark(text, span, f"{key}[{number}]") for number, span in enumerate(listed)]
    if get("relations"):
        reading.notes.count("Texts whose relations were left out", row.place)

    nested = get("meta")
    meta = {**(nested if isinstance(nested, dict) else {}), **row.values}
    for fragments in from_json(list[list[Span]], meta.get("fragments") or [], "fragments"):
        marks = _joined(text, marks, fragments)
    author = person(meta.get("annotator"), "annotator") or reading.author
    answer = AnswerRecord(author, Judgement(no_paper=meta.get("no_paper") is True))
    return MarkedText(row.place, text, [Marking(answer, marks)], marked.link_beside(text, meta))


def _mark(text: str, span: object, field: str) -> Mark:
    match span:
        case [start, end, label] | {"start_offset": start, "end_offset": end, "label": label}:
            return Mark(values.text(label, field), (checked_span(text, start, end, field),))
        # Label Studio's JSON-MIN export differs from doccano's only here.
        case {"start": int(start), "end": int(end), "text": str(words), "labels": [label, *_]}:
            return Mark(values.text(label, field), verified(text, [(start, end)], words, field))
    raise FieldError(field, f'{quoted(span)} is not a span such as [0, 4, "Claim"].')


def _joined(text: str, marks: list[Mark], fragments: list[Span]) -> list[Mark]:
    """Make one claim of these fragments, unless one of them was changed in doccano."""
    rest, parts = list(marks), []
    for fragment in fragments:
        part = next((m for m in rest if m.fragments == (fragment,) and not m.is_link), None)
        if part is None:
            return marks
        rest.remove(part)
        parts.append(part)
    whole = checked_fragments(text, fragments, "fragments")
    return [*rest, Mark(parts[0].label, whole)]


def write(documents: Iterable[Document]) -> Iterator[bytes]:
    return json_lines_chunks(_record(*each) for each in marked.settled_excerpts(documents))


def _record(excerpt: Excerpt, settled: Judgement) -> Mapping[str, object]:
    claims = [excerpt.fragments(claim) for claim in settled.claims]
    spans = [(*fragment, marked.CLAIM) for claim in claims for fragment in claim]
    if anchor := excerpt.anchor_for(settled):
        spans.append((*anchor, marked.LINK))
    # doccano cannot store a file in which only some rows have a key.
    meta = {
        "url": excerpt.url,
        "fragments": [claim for claim in claims if len(claim) > 1],
        "no_paper": settled.no_paper,
    }
    return {"text": excerpt.text, "label": sorted(spans), **meta}
