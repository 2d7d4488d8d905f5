"""Locking and writing items."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar, cast

from django.db.models import F, Model, Q, QuerySet

from annotations.models import DETECTIONS, Item, Verdict

M = TypeVar("M", bound=Model)


def locking(items: QuerySet[Item]) -> QuerySet[Item]:
    """Lock the rows in order of id, which prevents deadlocks. SQLite has one writer anyway."""
    return items.select_for_update(no_key=True, of=["self"]).order_by("pk")


_LOCKED = locking(Item.objects.select_related("project"))
_LOCKED_WITH_OVERLAP = locking(Item.objects.annotate(overlap=F("project__overlap")))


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
    return [item for item in _LOCKED.filter(_with_guards(items)) if item.pk in ids]


def lock_one(item: Item) -> Item:
    """As `lock`, in a request that has just read the project.

    Only its overlap is read again, since an answer must not be settled by an outdated one.
    """
    rows: Iterable[Any] = _LOCKED_WITH_OVERLAP.filter(_with_guards([item]))
    [fresh] = (row for row in rows if row.pk == item.pk)
    fresh.project = item.project
    fresh.project.overlap = fresh.overlap
    return cast(Item, fresh)


def _with_guards(items: Sequence[Item]) -> Q:
    own = Q(pk__in={item.pk for item in items})
    rated = [(it.citation_id, it.sentence_id) for it in items if it.kind == Item.Kind.RATING]
    return own | guard_of(rated) if rated else own


def save_fields(rows: Sequence[M], fields: Sequence[str]) -> None:
    """`bulk_update` as an upsert, which needs no CASE branch for each row and field."""
    if len(rows) == 1:
        rows[0].save(update_fields=fields)
    elif rows:
        type(rows[0])._default_manager.bulk_create(
            rows, update_conflicts=True, unique_fields=["pk"], update_fields=fields
        )
