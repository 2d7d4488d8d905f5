"""Locking and writing items in short batches."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from django.db.models import Model, Q, QuerySet

from annotations.models import DETECTIONS, Item

BATCH_SIZE = 500

T = TypeVar("T")
M = TypeVar("M", bound=Model)


def batches(values: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(values)
    while batch := list(islice(remaining, BATCH_SIZE)):
        yield batch


def locking(items: QuerySet[Item]) -> QuerySet[Item]:
    """Everyone locks in order of id, so nobody deadlocks. SQLite has one writer anyway."""
    return items.select_for_update(no_key=True, of=["self"]).order_by("pk")


def lock(items: Sequence[Item]) -> list[Item]:
    """Fresh copies of the items, locked until the transaction ends.

    A citation's span item guards all its claims, rating items and verdicts, so it is locked too.
    A sentence's detection item does the same for claims that cite nothing.
    """
    ids = {item.pk for item in items}
    citation_ids = {item.citation_id for item in items if item.citation_id}
    sentence_ids = {item.sentence_id for item in items if not item.citation_id}
    guarded = (
        Q(pk__in=ids)
        | Q(kind=Item.Kind.SPANS, citation__in=citation_ids)
        | Q(DETECTIONS, sentence__in=sentence_ids)
    )
    rows = locking(Item.objects.filter(guarded).select_related("project"))
    return [item for item in rows if item.pk in ids]


def save_fields(rows: Sequence[M], fields: Sequence[str]) -> None:
    """`bulk_update` as an upsert, which needs no CASE branch for each row and field."""
    if rows:
        type(rows[0])._default_manager.bulk_create(
            rows, update_conflicts=True, unique_fields=["pk"], update_fields=fields
        )
