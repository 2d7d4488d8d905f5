"""One page of items, at a cost that does not grow with the project."""

from dataclasses import dataclass

from django.db.models import Prefetch, QuerySet, prefetch_related_objects

from annotations import paging
from annotations.models import Answer, Item

PAGE_SIZE = 50


@dataclass
class ItemPage:
    items: list[Item]
    has_previous: bool
    has_next: bool
    count: int
    count_is_exact: bool


def item_page(items: QuerySet[Item], *, after: int = 0, before: int = 0) -> ItemPage:
    """The items whose ids follow `after`, or else precede `before`, oldest first."""
    ids = items.values_list("pk", flat=True)
    if not (after or before):
        # One query serves the page and the count, as a search may read every row for each.
        found = list(ids.order_by("pk")[: max(paging.MOST_COUNTED, PAGE_SIZE) + 1])
    elif before:
        found = list(ids.filter(pk__lt=before).order_by("-pk")[: PAGE_SIZE + 1])
    else:
        found = list(ids.filter(pk__gt=after).order_by("pk")[: PAGE_SIZE + 1])
    has_more = len(found) > PAGE_SIZE
    shown = items.filter(pk__in=found[:PAGE_SIZE]).order_by("pk")
    counted = paging.tally(ids) if after or before else paging.capped(len(found))
    return ItemPage(
        items=list(shown.select_related("sentence__article", "citation", "claim")),
        has_previous=has_more if before else bool(after),
        has_next=bool(before) or has_more,
        count=counted.number,
        count_is_exact=counted.is_exact,
    )


def attach_answers(items: list[Item]) -> None:
    """Give each item `given`: its annotations and reviews. For reviewers' eyes only."""
    answers = Answer.objects.exclude(kind=Answer.Kind.QUALIFICATION).select_related("user")
    prefetch_related_objects(items, Prefetch("answers", answers.order_by("pk"), to_attr="given"))


def around_link(item: Item) -> tuple[str, str, str]:
    """The item's sentence: before its link, the link, and after it."""
    text, citation = item.sentence.text, item.citation
    if citation is None or citation.sentence_id != item.sentence_id:
        return text, "", ""
    return text[: citation.start], text[citation.start : citation.end], text[citation.end :]
