"""Label Studio's JSON: tasks with `data`, people's `annotations` and models' `predictions`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from annotations.interchange.formats import marked, pairs
from annotations.interchange.formats.marked import Mark, MarkedText, Marking
from annotations.interchange.formats.pairs import BadPair, Pair
from annotations.interchange.offsets import checked_fragments, checked_span, verified
from annotations.interchange.reading import Entry, Reading, person, score
from annotations.interchange.records import AnswerRecord, Judgement, RatingRecord, SuggestionRecord
from corpus.files import values
from corpus.files.columns import match_columns
from corpus.files.problems import FieldError, Problem, Row, quoted, read_each
from corpus.files.shelves import Shelf
from corpus.files.tables import Fields, column_key

# Looked for among the keys of a task's `data`.
FIELDS: Fields = {
    "text": ("text", "sentence", "content", "body"),
    "claim": pairs.FIELDS["claim"],
    "passage": pairs.FIELDS["passage"],
}
NO_PAPER, CONTRADICTS, SAME_CLAIM = "No paper", "Contradicts", "Same claim"

Json = dict[str, Any]


def is_task(row: Row) -> bool:
    return isinstance(row.values.get("data"), dict)


def read(rows: Iterable[Row | Problem], reading: Reading) -> Iterator[Entry]:
    """A task with a claim and a passage is a pair to rate. Any other is a text to mark."""
    rated = Shelf[Pair | BadPair]()

    def texts() -> Iterator[MarkedText | Problem]:
        for task in read_each(rows, lambda row: _Task(row, reading).read()):
            if isinstance(task, Pair | BadPair):
                rated.put(task)
            else:
                yield task

    yield from marked.documents_from(texts(), reading)
    yield from pairs.documents_from(rated, reading, "rating")


class _Task:
    def __init__(self, row: Row, reading: Reading) -> None:
        self.row, self.reading = row, reading
        self.data = _object(row.values.get("data"), "data")
        self.keys = match_columns(self.data, FIELDS, reading.options.columns)

    def read(self) -> MarkedText | Pair | BadPair:
        halves = {"claim", "passage"} & set(self.keys)
        if len(halves) == 2 or (halves and "text" not in self.keys and self._is_only_rated()):
            return self._pair()
        text = self._text()
        markings = [
            self._marking(text, work, path, self._answer(work, path))
            for work, path in self._annotations()
        ]
        markings += [
            self._marking(text, work, path, _suggestion(work, path))
            for work, path in self._predictions()
        ]
        links = marked.link_beside(text, self.data, "data.")
        return MarkedText(self.row.place, text, markings, links)

    def _is_only_rated(self) -> bool:
        """Whether a task has ratings and no spans, which makes it an incomplete pair."""
        types = [
            result.get("type")
            for work, path in self._all_annotations()
            for result, _ in _objects(work.get("result"), f"{path}.result")
        ]
        return "rating" in types and "labels" not in types

    def _half(self, name: str) -> str:
        return pairs.pair_text(self.data.get(self.keys.get(name, "")), f"data.{name}")

    def _text(self) -> str:
        """The task's text. Projects name its key freely, so a lone string is taken for it."""
        others = [
            k for k, v in self.data.items() if isinstance(v, str) and k not in ("url", "anchor")
        ]
        is_chosen = "text" in self.reading.options.columns
        key = self.keys.get("text") or (others[0] if len(others) == 1 and not is_chosen else None)
        if key is None:
            keys = ", ".join(map(quoted, self.data)) or "none"
            raise FieldError("data.text", f"It is missing. Say which key holds the text: {keys}.")
        return values.required_text(self.data[key], f"data.{key}")

    def _all_annotations(self) -> Iterator[tuple[Json, str]]:
        key = "annotations" if "annotations" in self.row.values else "completions"
        return _objects(self.row.values.get(key), key)

    def _annotations(self) -> Iterator[tuple[Json, str]]:
        for work, path in self._all_annotations():
            if work.get("was_cancelled") or work.get("skipped"):
                self._note("Annotations that were skipped in Label Studio, left out")
            else:
                yield work, path

    def _predictions(self) -> Iterator[tuple[Json, str]]:
        listed = self.row.values.get("predictions")
        if isinstance(listed, list) and any(isinstance(each, int) for each in listed):
            self._note("Tasks whose predictions were exported only as ids, and are left out")
            listed = [each for each in listed if not isinstance(each, int)]
        return _objects(listed, "predictions")

    def _answer(self, work: Json, path: str) -> AnswerRecord:
        by, field = work.get("completed_by"), f"{path}.completed_by"
        if isinstance(by, dict):
            by = by.get("email") or by.get("username") or by.get("id")
        author = f"user {name}" if (name := person(by, field)).isdigit() else name
        seconds = values.number(work.get("lead_time"), f"{path}.lead_time")
        return AnswerRecord(
            person(work.get("annotator") or author, field) or self.reading.author,
            Judgement(),
            kind="review" if work.get("is_review") is True else "annotation",
            seconds=seconds,
        )

    def _marking(
        self, text: str, work: Json, path: str, record: AnswerRecord | SuggestionRecord
    ) -> Marking:
        marks: dict[object, Mark] = {}
        relations = []
        for result, field in _objects(work.get("result"), f"{path}.result"):
            if result.get("type") == "labels":
                name = values.text(result.get("id"), f"{field}.id")
                marks[name if name not in marks else field] = _mark(text, result, field)
            elif result.get("type") == "relation":
                relations.append((result, field))
            elif _has_choice(result, NO_PAPER):
                record = replace(record, content=Judgement(no_paper=True))
            else:
                self._note(f"Results of the type {quoted(result.get('type'))}, left out")
        for relation, field in relations:
            if not _relate(text, marks, relation, field):
                self._note("Relations of other kinds, left out")
        return Marking(record, list(dict.fromkeys(marks.values())), is_submitted=True)

    def _pair(self) -> Pair | BadPair:
        claim, is_first = "", self.data.get("position") == 1
        try:
            claim = self._half("claim")
            passage = self._half("passage")
            given = [(self._answer(*each), _rating(*each)) for each in self._annotations()]
        except FieldError as error:
            return BadPair(error.at(self.row.place), claim, is_first)
        if self.row.values.get("predictions"):
            self._note("Pairs whose predicted ratings were left out")
        ratings = {(answer.author, answer.kind): rating for answer, rating in given if rating}
        return Pair(self.row.place, claim, passage, ratings, is_first)

    def _note(self, what: str) -> None:
        self.reading.notes.count(what, self.row.place)


def _suggestion(work: Json, path: str) -> SuggestionRecord:
    version = person(work.get("model_version"), f"{path}.model_version") or "Label Studio"
    return SuggestionRecord(
        version, Judgement(), values.number(work.get("score"), f"{path}.score") or 0.0
    )


def _mark(text: str, result: Json, path: str) -> Mark:
    field = f"{path}.value"
    value = _object(result.get("value"), field)
    start, end = (values.whole_number(value.get(key), f"{field}.{key}") for key in ("start", "end"))
    labels = value.get("labels")
    label = values.text(labels[0] if isinstance(labels, list) and labels else None, field)
    if start is None or end is None or not label:
        raise FieldError(field, "A span needs “start”, “end” and “labels”.")
    if words := values.exact_text(value.get("text"), f"{field}.text"):
        return Mark(label, verified(text, [(start, end)], words, field))
    if max(text[:end], default="") > "\uffff":
        raise FieldError(
            f"{field}.text",
            "It is missing, and offsets after an emoji are ambiguous. Add the span's text.",
        )
    return Mark(label, (checked_span(text, start, end, field),))


def _relate(text: str, marks: dict[object, Mark], relation: Json, field: str) -> bool:
    """Tie a claim to a link, or join two fragments into one claim."""
    ends = [marks.get(str(relation.get(key))) for key in ("from_id", "to_id")]
    if not (ends[0] and ends[1]) or ends[0] is ends[1]:
        return False
    one, other = sorted((ends[0], ends[1]), key=lambda mark: mark.is_link)
    if other.is_link and not one.is_link:
        changed, replaced = replace(one, cites=(*one.cites, other.extent)), [one]
    elif not one.is_link and _names(relation.get("labels"), SAME_CLAIM):
        fragments = checked_fragments(text, one.fragments + other.fragments, field)
        changed, replaced = Mark(one.label, fragments, cites=one.cites + other.cites), [one, other]
    else:
        return False
    marks.update({name: changed for name, m in marks.items() if any(m is r for r in replaced)})
    return True


def _rating(work: Json, path: str) -> RatingRecord | None:
    results = list(_objects(work.get("result"), f"{path}.result"))
    for result, field in results:
        if result.get("type") == "rating":
            value = _object(result.get("value"), f"{field}.value")
            if given := score(value.get("rating"), f"{field}.value.rating"):
                return RatingRecord(given, any(_has_choice(r, CONTRADICTS) for r, _ in results))
    if results:
        raise FieldError(f"{path}.result", "It holds no rating. Rate the pair from 1 to 5.")
    return None


def _has_choice(result: Json, choice: str) -> bool:
    value = result.get("value")
    return isinstance(value, dict) and _names(value.get("choices"), choice)


def _names(listed: object, name: str) -> bool:
    return isinstance(listed, list) and column_key(name) in (column_key(str(x)) for x in listed)


def _object(value: object, field: str) -> Json:
    if not isinstance(value, dict):
        raise FieldError(field, "It is missing, or is not an object with named fields.")
    return value


def _objects(listed: object, field: str) -> Iterator[tuple[Json, str]]:
    if not isinstance(listed, list | None):
        raise FieldError(field, f"{quoted(listed)} is not a list.")
    for number, each in enumerate(listed or []):
        yield _object(each, f"{field}[{number}]"), f"{field}[{number}]"
