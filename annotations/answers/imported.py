"""Answers that come from files. Storing the same ones again adds nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotations.answers.content import Content
from annotations.answers.saving import revise, save_answers
from annotations.answers.validation import clean_comment, clean_ratings, clean_spans
from annotations.items.evidence import evidence_counts
from annotations.items.locking import lock
from annotations.models import Answer, AnswerRevision, Item, Suggestion
from corpus.bulk import batches
from corpus.models import Sentence


@dataclass(frozen=True)
class ImportedAnswer:
    item: Item
    name: str
    content: Content
    kind: str = Answer.Kind.ANNOTATION
    comment: str = ""
    seconds: float | None = None
    written_at: datetime | None = None
    # The rest is kept only with a name's first answer to the item.
    created_at: datetime | None = None
    history: Sequence[
        tuple[Content, str, datetime]
    ] = ()  # Content, comment and time; oldest first.
    suggestion: Suggestion | None = None
    outcome: str = ""


def store_answers(answers: Iterable[ImportedAnswer]) -> int:
    """Store answers by name and settle their items. Returns how many were new or changed.

    They count towards the overlap like any others. Other content under a name that has answered
    the item before becomes that answer's next revision.
    """
    return sum(_store_batch(batch) for batch in batches(answers))


@transaction.atomic
def _store_batch(batch: list[ImportedAnswer]) -> int:
    items = {item.pk: item for item in lock([each.item for each in batch])}
    latest = {(each.item.pk, each.kind, each.name): each for each in batch}
    stored = {
        (answer.item_id, answer.kind, answer.imported_name): answer
        for answer in Answer.objects.filter(item__in=list(items), user=None)
    }
    contents = _cleaned([(items[key[0]], each.content) for key, each in latest.items()])
    written, earlier = [], []
    for (key, each), content in zip(latest.items(), contents, strict=True):
        comment = clean_comment(each.comment)
        answer = stored.get(key)
        if answer is None:
            answer = _first_answer(each, content, comment)
            earlier += [
                AnswerRevision(
                    answer=answer, revision=number, content=said, comment=note, written_at=time
                )
                for number, (said, note, time) in enumerate(each.history, start=1)
            ]
        elif (answer.content, answer.comment) != (content, comment):
            earlier.append(revise(answer, content, comment))
        else:
            continue
        written.append(answer)
    save_answers([items[pk] for pk in {answer.item_id for answer in written}], written, earlier)
    return len(written)


def _first_answer(given: ImportedAnswer, content: Content, comment: str) -> Answer:
    written_at = given.written_at or timezone.now()
    return Answer(
        item_id=given.item.pk,
        kind=given.kind,
        imported_name=given.name,
        content=content,
        comment=comment,
        revision=len(given.history) + 1,
        suggestion_id=given.suggestion.pk if given.suggestion else None,
        outcome=given.outcome,
        seconds=given.seconds,
        created_at=given.created_at or written_at,
        updated_at=written_at,
    )


def _cleaned(answers: list[tuple[Item, Any]]) -> list[Content]:
    rated = {item.pk for item, _ in answers if item.kind == Item.Kind.RATING}
    counts = evidence_counts(rated)
    ids = {claim["sentence"] for _, content in answers for claim in content.get("claims", [])}
    texts = dict(Sentence.objects.filter(pk__in=ids).order_by().values_list("pk", "text"))
    return [
        clean_ratings(content, counts[item.pk], whole=False)
        if item.kind == Item.Kind.RATING
        else clean_spans(content, texts)
        for item, content in answers
    ]
