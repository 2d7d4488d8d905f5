"""Bulk functions for answers that come from files. Calling one again adds nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast

from django.db import transaction
from django.db.models import prefetch_related_objects
from django.utils import timezone

from annotations.answers.content import Content, MarkedClaim
from annotations.answers.saving import revise
from annotations.answers.validation import clean_comment, clean_ratings, clean_spans
from annotations.consensus.storing import announce_settled, apply_answers, settle_locked
from annotations.items.claims import ClaimKey, claims_for, new_rating_item
from annotations.items.locking import lock, save_fields
from annotations.items.sync import sync_citations, sync_items, sync_new_links
from annotations.models import Answer, Evidence, Item, passage_lookups
from annotations.signals import announce, suggestions_wanted
from corpus.bulk import batches, insert
from corpus.models import Passage, Project, Sentence


@dataclass(frozen=True)
class ImportedAnswer:
    item: Item
    name: str
    content: Content
    kind: str = Answer.Kind.ANNOTATION
    comment: str = ""
    seconds: float | None = None
    written_at: datetime | None = None


@dataclass(frozen=True)
class CitedClaim:
    citation_id: int
    claim: MarkedClaim
    abstract_id: int


@dataclass(frozen=True)
class UncitedClaim:
    claim: MarkedClaim
    passages: Sequence[Passage]  # Unsaved ones are saved, unless the claim has its item already.


def span_items(citation_ids: Sequence[int]) -> dict[int, Item]:
    """Each citation's span item, by citation id. A link in a reference list has none."""
    sync_citations(citation_ids)
    return {
        cast(int, item.citation_id): item
        for batch in batches(citation_ids)
        for item in Item.objects.filter(kind=Item.Kind.SPANS, citation__in=batch)
    }


def add_span_items(answered: Sequence[tuple[Item, Sequence[Answer]]]) -> None:
    """Store the span items of links made in this transaction, with their clean answers.

    Nobody else can see those links yet, so each item is settled first and written only once.
    """
    for item, answers in answered:
        apply_answers(item, answers)
    items = insert(item for item, _ in answered)
    for item, answers in answered:
        for answer in answers:
            answer.item_id = item.pk
    insert(answer for _, answers in answered for answer in answers)
    sync_new_links(items)
    announce_settled(items)


def rating_items(project: Project, claims: Iterable[CitedClaim]) -> list[Item]:
    """The rating item of each claim, in order. Store the span answers first.

    A claim that is not its link's current one gets a retired item, which keeps its ratings.
    """
    items = []
    for batch in batches(claims):
        with transaction.atomic():
            keys = [ClaimKey.marked(each.citation_id, each.claim) for each in batch]
            abstract_ids = [each.abstract_id for each in batch]
            items += _items_for(project, keys, abstract_ids, Item.State.RETIRED)[0]
    return items


def store_uncited_claims(project: Project, claims: Iterable[UncitedClaim]) -> list[Item]:
    """A rating item for each claim, in order, with its passages as Evidence."""
    items = []
    for batch in batches(claims):
        with transaction.atomic():
            keys = [ClaimKey.marked(None, each.claim) for each in batch]
            found, new = _items_for(project, keys, [None] * len(keys), Item.State.OPEN)
            passages = {item.pk: each.passages for item, each in zip(found, batch, strict=True)}
            evidence = [
                Evidence(item=item, passage=passage, position=position)
                for item in new
                for position, passage in enumerate(passages[item.pk])
            ]
            unsaved = {id(each.passage): each.passage for each in evidence if not each.passage.pk}
            insert(unsaved.values())
            insert(evidence)
            sync_items(new)
            announce(suggestions_wanted, (item.project_id for item in new))
        items += found
    return items


def _items_for(
    project: Project, keys: list[ClaimKey], abstract_ids: Sequence[int | None], state: str
) -> tuple[list[Item], list[Item]]:
    """The item of each claim and abstract, and those among them that had to be made."""
    claims = claims_for(keys)
    stored = Item.objects.filter(claim__in=[claims[key] for key in keys])
    known = {(item.claim_id, item.abstract_id): item for item in stored}
    found, new = [], []
    for key, abstract_id in zip(keys, abstract_ids, strict=True):
        subject = claims[key].pk, abstract_id
        if subject not in known:
            known[subject] = new_rating_item(project, claims[key], abstract_id, state)
            new.append(known[subject])
        found.append(known[subject])
    return found, insert(new)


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
    new, revisions = [], []
    for (key, each), content in zip(latest.items(), contents, strict=True):
        comment = clean_comment(each.comment)
        answer = stored.get(key)
        if answer is None:
            written_at = each.written_at or timezone.now()
            new.append(
                Answer(
                    item_id=each.item.pk,
                    kind=each.kind,
                    imported_name=each.name,
                    content=content,
                    comment=comment,
                    seconds=each.seconds,
                    created_at=written_at,
                    updated_at=written_at,
                )
            )
        elif (answer.content, answer.comment) != (content, comment):
            revisions.append(revise(answer, content, comment))
    insert(new)
    insert(revisions)
    changed = [revision.answer for revision in revisions]
    save_fields(changed, ["content", "comment", "revision", "updated_at"])
    settle_locked([items[pk] for pk in {answer.item_id for answer in [*new, *changed]}])
    return len(new) + len(changed)


def _cleaned(answers: list[tuple[Item, Any]]) -> list[Content]:
    rated = [item for item, _ in answers if item.kind == Item.Kind.RATING]
    prefetch_related_objects(rated, *passage_lookups())
    ids = {claim["sentence"] for _, content in answers for claim in content.get("claims", [])}
    texts = dict(Sentence.objects.filter(pk__in=ids).order_by().values_list("pk", "text"))
    return [
        clean_ratings(content, len(item.passages), whole=False)
        if item.kind == Item.Kind.RATING
        else clean_spans(content, texts)
        for item, content in answers
    ]
