"""Where the models' proposals enter."""

from collections.abc import Sequence
from typing import cast

from django.db import transaction

from annotations.bulk import batches, lock, save_fields
from annotations.content import Content, SpanContent
from annotations.items import ask_for_suggestions, sync_items
from annotations.models import Item, Suggestion
from annotations.validation import in_order
from corpus.models import Project


def record_suggestions(
    model_version: str, suggestions: Sequence[tuple[Item, Content, float]]
) -> None:
    """Store `(item, content, confidence)` triples, and update claims and verdicts to match."""
    for batch in batches(suggestions):
        proposals = {item.pk: (content, confidence) for item, content, confidence in batch}
        with transaction.atomic():
            items = lock([item for item, _, _ in batch])
            stored = Suggestion.objects.bulk_create(
                Suggestion(
                    item=item,
                    model_version=model_version,
                    content=_comparable(item, proposals[item.pk][0]),
                    confidence=proposals[item.pk][1],
                )
                for item in items
            )
            for item, suggestion in zip(items, stored, strict=True):
                item.suggestion = suggestion
                item.needs_suggestion = False
                item.uncertainty = 1 - suggestion.confidence
            save_fields(items, ["suggestion", "needs_suggestion", "uncertainty"])
            sync_items(items)


def request_fresh_suggestions(project: Project, kind: str) -> None:
    """Have the active model look again at the items that people have not finished."""
    unfinished = project.items.filter(kind=kind, state__in=[Item.State.WAITING, Item.State.OPEN])
    for batch in batches(unfinished.only("project", "citation").order_by("pk")):
        with transaction.atomic():
            ids = [item.pk for item in lock(batch)]
            unfinished.filter(pk__in=ids).update(needs_suggestion=True)
    ask_for_suggestions([project.pk])


def _comparable(item: Item, content: Content) -> Content:
    if item.kind == Item.Kind.RATING:
        return content
    return {"claims": in_order(cast(SpanContent, content)["claims"]), "no_paper": False}
