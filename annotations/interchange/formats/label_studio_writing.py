"""Tasks for Label Studio. They suit the two labelling set-ups in docs/formats.md."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from annotations.interchange.formats import marked
from annotations.interchange.formats.label_studio import CONTRADICTS, NO_PAPER, SAME_CLAIM, Json
from annotations.interchange.formats.marked import Excerpt
from annotations.interchange.records import (
    AnswerRecord,
    Document,
    Judgement,
    LinkRecord,
    RatingRecord,
    Span,
    Task,
)
from corpus.files.writing import json_array_chunks


def write_spans(documents: Iterable[Document]) -> Iterator[bytes]:
    return _numbered(
        _span_task(document, link, link.spans)
        for document in documents
        for link in document.links
        if link.spans
    )


def write_ratings(documents: Iterable[Document]) -> Iterator[bytes]:
    return _numbered(
        {
            "data": {"claim": document.text_of(rated.claim), "passage": passage, "position": n + 1},
            "annotations": [
                _annotation(answer, _rating_results(answer.content.ratings[n]))
                for answer in _work(rated.task)
            ],
        }
        for document in documents
        for rated in document.rated_claims()
        for n, passage in enumerate(rated.passages)
    )


def _numbered(tasks: Iterable[Json]) -> Iterator[bytes]:
    return json_array_chunks({"id": number, **task} for number, task in enumerate(tasks, start=1))


def _work(task: Task) -> list[AnswerRecord]:
    return [answer for answer in task.answers if answer.kind != "qualification"]


def _span_task(document: Document, link: LinkRecord, task: Task) -> Json:
    answers, suggestions = _work(task), task.suggestions[-1:]
    said = [answer.content for answer in answers] + [each.content for each in suggestions]
    excerpt = Excerpt(document, link, said)
    start, end = excerpt.anchor
    where = {"anchor": excerpt.text[start:end], "start": start, "end": end}
    return {
        "data": {"text": excerpt.text, "url": excerpt.url, **where},
        "annotations": [_annotation(a, _span_results(excerpt, a.content)) for a in answers],
        "predictions": [
            {
                "model_version": suggestion.model_version,
                "score": suggestion.confidence,
                "result": _span_results(excerpt, suggestion.content),
            }
            for suggestion in suggestions
        ],
    }


def _annotation(answer: AnswerRecord, results: list[Json]) -> Json:
    # Label Studio refuses a `completed_by` that is not one of its own users.
    return {
        "annotator": answer.author,
        "is_review": answer.kind == "review",
        # It takes a missing one as true.
        "ground_truth": False,
        "was_cancelled": False,
        "lead_time": answer.seconds,
        "result": results,
    }


def _span_results(excerpt: Excerpt, said: Judgement) -> list[Json]:
    def labelled(name: str, span: Span, label: str) -> Json:
        value = {"start": span[0], "end": span[1], "text": excerpt.text[slice(*span)]}
        return {"id": name, **_result("label", "text", "labels", {**value, "labels": [label]})}

    results = [] if excerpt.stands_in else [labelled("link", excerpt.anchor, marked.LINK)]
    for number, claim in enumerate(said.claims, start=1):
        parts = {f"c{number}f{n}": span for n, span in enumerate(excerpt.fragments(claim), start=1)}
        results += [labelled(name, span, marked.CLAIM) for name, span in parts.items()]
        relation = {"type": "relation", "direction": "right", "labels": [SAME_CLAIM]}
        results += [{**relation, "from_id": one, "to_id": other} for one, other in pairwise(parts)]
    if said.no_paper:
        results.append(_result("paper", "text", "choices", {"choices": [NO_PAPER]}))
    return results


def _rating_results(rating: RatingRecord) -> list[Json]:
    score = int(rating.score) if rating.score == int(rating.score) else rating.score
    results = [_result("score", "passage", "rating", {"rating": score})]
    if rating.contradicts:
        results.append(_result("stance", "passage", "choices", {"choices": [CONTRADICTS]}))
    return results


def _result(control: str, target: str, kind: str, value: Json) -> Json:
    return {"from_name": control, "to_name": target, "type": kind, "value": value}
