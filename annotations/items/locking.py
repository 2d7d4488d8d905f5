"""Locking and writing items."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from django.db.models import Model, Q, QuerySet

from annotations.models import DETECTIONS, Item, Verdict

M = TypeVar("M", bound=Model)


def locking(items: QuerySet[Item]) -> QuerySet[Item]:
    """Lock the rows in order of id, which prevents deadlocks. SQLite has one writer anyway."""
    return items.select_for_update(no_key=True, of=["self"]).order_by("pk")


_LOCKED = locking(Item.objects.select_related("project"))


def guard_of(subjects: Iterable[tuple[int | None, int]]) -> Q:
    """Selects the span items that guard these `(citation id, sentence id)` pairs.

    A citation's span item guards all its claims, rating items and verdicts. A sentence's detection
    item does the same for claims that cite nothing.
    """
    guards = Q(pk__in=[])
    pairs = list(subjects)
    if citations := {citation for citation, _ in pairs if citation}:
        guards |= Q(kind=Item.Kind.SPANS, citation__in=citations)
    if sentences := {sentence for citation, sentence in pairs if not citation}:
        guards |= Q(DETECTIONS, sentence__in=sentences)
    return guards


def items_beside(subject: Item | Verdict) -> QuerySet[Item]:
    """All the items of its link or, if it has none, of its sentence."""
    items = Item.objects.filter(citation=subject.citation_id)
    return items if subject.citation_id else items.filter(sentence=subject.sentence_id)


def lock_rows(items: QuerySet[Item]) -> None:
    list(locking(items).values_list("pk"))


def lock(items: Sequence[Item]) -> list[Item]:
    """Fresh copies of the items, locked with their guards until the transaction ends."""
    ids = {item.pk for item in items}
    rated = [(it.citation_id, it.sentence_id) for it in items if it.kind == Item.Kind.RATING]
    wanted = Q(pk__in=ids) | guard_of(rated) if rated else Q(pk__in=ids)
    return [item for item in _LOCKED.filter(wanted) if item.pk in ids]


def save_fields(rows: Sequence[M], fields: Sequence[str]) -> None:
    """`bulk_update` as an upsert, which needs no CASE branch for each row and field."""
    if len(rows) == 1:
        rows[0].save(update_fields=fields)
    elif rows:
        type(rows[0])._default_manager.bulk_create(
            rows, update_conflicts=True, unique_fields=["pk"], update_fields=fields
        )
