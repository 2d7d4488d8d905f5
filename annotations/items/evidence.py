"""Giving claims their evidence. An item's evidence never changes, so its ratings stay valid."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.db import connection
from django.db.models import Count

from annotations.models import Claim, Evidence, Item, Search
from annotations.signals import announce, evidence_wanted, suggestions_wanted
from corpus.bulk import batches, insert
from corpus.models import Passage, Project

# Most evidence is whole abstracts, and the database lists those many times faster than Python.
_LIST_ABSTRACTS = f"""
    INSERT INTO {Evidence._meta.db_table} (item_id, passage_id, position)
    SELECT item.id, passage.id, passage.position
    FROM {Item._meta.db_table} item
    JOIN {Passage._meta.db_table} passage ON passage.abstract_id = item.abstract_id
    WHERE item.id IN ({{ids}})
"""


def add_rating_items(new: Sequence[tuple[Item, Sequence[Passage]]]) -> list[Item]:
    """Store rating items with their evidence rows. Nothing else makes either.

    An item's evidence is its abstract, if it has one, and then the stored passages given with it.
    """
    items = insert(item for item, _ in new)
    for ids in batches(item.pk for item in items if item.abstract_id):
        with connection.cursor() as cursor:
            cursor.execute(_LIST_ABSTRACTS.format(ids=", ".join(["%s"] * len(ids))), ids)
    listed = evidence_counts(item.pk for item, passages in new if passages and item.abstract_id)
    insert(
        Evidence(item=item, passage=passage, position=position)
        for item, passages in new
        for position, passage in enumerate(passages, start=listed[item.pk])
    )
    return items


def open_searches(claims: Sequence[tuple[Project, Claim]]) -> dict[int, Search]:
    """The search for each claim's evidence, by claim id. One that is missing is started."""
    if not claims:
        return {}
    stored = Search.objects.filter(claim__in=[claim for _, claim in claims])
    searches = {search.claim_id: search for search in stored}
    new = Search.objects.bulk_create(
        Search(project=project, claim=claim)
        for project, claim in claims
        if claim.pk not in searches
    )
    searches |= {search.claim_id: search for search in new}
    pending = [each for each in searches.values() if each.state == Search.State.PENDING]
    announce(evidence_wanted, (each.project_id for each in pending if each.due_at))
    announce(suggestions_wanted, (each.project_id for each in pending if each.candidates))
    return searches


def evidence_counts(item_ids: Iterable[int]) -> Counter[int]:
    """How many passages each item has, by its id."""
    counts: Counter[int] = Counter()
    for batch in batches(item_ids):
        rows = Evidence.objects.filter(item__in=batch).order_by().values_list("item")
        counts.update(dict(rows.annotate(Count("pk"))))
    return counts
