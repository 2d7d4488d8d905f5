"""Where the models' proposals enter."""

from collections.abc import Iterable, Sequence
from typing import cast

from django.db import transaction
from django.db.models import Q

from annotations.answers.content import Content, SpanContent
from annotations.answers.validation import in_order
from annotations.items.locking import lock, save_fields
from annotations.items.sync import sync_citations, sync_items, sync_sentences
from annotations.models import DETECTIONS, Item, Suggestion
from annotations.signals import announce, suggestions_wanted
from corpus.bulk import batches, insert
from corpus.models import WITH_UNCITED, Citation, Project, SourcePaper
from corpus.scopes import want_detection

# A new detector, threshold or selector reads only the newest articles again: the work is long.
ARTICLES_READ_AGAIN = 100


def record_suggestions(
    model_version: str, suggestions: Sequence[tuple[Item, Content, float]]
) -> None:
    """Store `(item, content, confidence)` triples, and update claims and verdicts to match."""
    latest = {item.pk: (item, content, confidence) for item, content, confidence in suggestions}
    save_suggestions(
        Suggestion(
            item=item,
            model_version=model_version,
            content=_comparable(item, content),
            confidence=confidence,
        )
        for item, content, confidence in latest.values()
    )


def save_suggestions(suggestions: Iterable[Suggestion]) -> None:
    """Store a model's or a file's suggestions. The last one for each item becomes its own."""
    for batch in batches(suggestions):
        with transaction.atomic():
            items = {item.pk: item for item in lock([each.item for each in batch])}
            for each in insert(each for each in batch if each.item_id in items):
                item = items[each.item_id]
                item.suggestion, item.needs_suggestion = each, False
                item.uncertainty = 1 - min(max(each.confidence, 0), 1)
            save_fields(list(items.values()), ["suggestion", "needs_suggestion", "uncertainty"])
            sync_items(list(items.values()))


def request_fresh_suggestions(project: Project, kind: str) -> None:
    """Have the active model look again at the items that people have not finished."""
    is_whole_sentence = Q(kind=Item.Kind.SPANS, citation__origin=Citation.Origin.STORY)
    _mark_unfinished(project, Q(kind=kind) & ~DETECTIONS & ~is_whole_sentence)


def follow_records(paper_ids: Iterable[int]) -> None:
    """Update the verdicts that rest on these changed papers, and have the model read them again."""
    for batch in batches(paper_ids):
        sync_resting_on(batch)
        citing = Q(kind=Item.Kind.RATING, abstract__paper__in=batch)
        for project in Project.objects.filter(pk__in=Item.objects.filter(citing).values("project")):
            _mark_unfinished(project, citing)


def sync_resting_on(paper_ids: Sequence[int]) -> None:
    sync_citations(Citation.objects.filter(paper__in=paper_ids).values_list("pk", flat=True))
    found = SourcePaper.objects.filter(paper__in=paper_ids)
    sync_sentences(found.values_list("sentence", flat=True))


def request_fresh_detection(project: Project) -> None:
    """Have the detector look again at unfinished items, and at sentences that it passed over."""
    _mark_unfinished(project, DETECTIONS)
    articles = project.articles.filter(replaced_by=None, claims__in=WITH_UNCITED)
    want_detection(project.pk, list(articles.order_by("-pk")[:ARTICLES_READ_AGAIN]))


def _mark_unfinished(project: Project, which: Q) -> None:
    unfinished = project.items.filter(which, state__in=[Item.State.WAITING, Item.State.OPEN])
    for batch in batches(unfinished.only("project", "kind", "sentence", "citation").order_by("pk")):
        with transaction.atomic():
            ids = [item.pk for item in lock(batch)]
            unfinished.filter(pk__in=ids).update(needs_suggestion=True)
    announce(suggestions_wanted, [project.pk])


def _comparable(item: Item, content: Content) -> Content:
    if item.kind == Item.Kind.RATING:
        return content
    return {"claims": in_order(cast(SpanContent, content)["claims"]), "no_paper": False}
