"""Giving claims their evidence. It is fixed once a person has seen it, so ratings stay valid."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from django.db import connection
from django.db.models import Count, Exists, OuterRef, prefetch_related_objects

from annotations.models import (
    Answer,
    Claim,
    Evidence,
    Item,
    Lease,
    Search,
    Suggestion,
    Verdict,
    passage_lookups,
)
from annotations.signals import announce, evidence_wanted, suggestions_wanted
from corpus.bulk import batches, insert
from corpus.models import Passage, Project
from corpus.notices.sources import trace_passages

# Most evidence is whole abstracts, and the database lists those many times faster than Python.
_LIST_ABSTRACTS = f"""
    INSERT INTO {Evidence._meta.db_table} (item_id, passage_id, position)
    SELECT item.id, passage.id, passage.position
    FROM {Item._meta.db_table} item
    JOIN {Passage._meta.db_table} passage ON passage.abstract_id = item.abstract_id
    WHERE item.id IN ({{ids}})
"""


def add_rating_items(new: Sequence[tuple[Item, Sequence[Passage]]]) -> list[Item]:
    """Store rating items with their evidence rows. Nothing else makes such an item.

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
    found = [(item, passage) for item, given in new if not item.citation_id for passage in given]
    for project_id in {item.project_id for item, _ in found}:
        own = ((item.sentence_id, it) for item, it in found if item.project_id == project_id)
        trace_passages(project_id, own)
    return items


def untouched(items: Sequence[Item]) -> set[int]:
    """The ids of those that nobody has held, answered or ruled on."""
    marks = [it.objects.filter(item=OuterRef("pk")) for it in (Lease, Answer)]
    ruled = Verdict.objects.filter(claim=OuterRef("claim"), is_ruling=True)
    rows = Item.objects.filter(*(~Exists(it) for it in (*marks, ruled)))
    return set(rows.filter(pk__in=[it.pk for it in items]).values_list("pk", flat=True))


def set_body_evidence(wanted: Mapping[Item, Sequence[Passage]]) -> list[Item]:
    """Make these the passages that follow each item's abstract. The items are fresh from `lock`.

    Returns those for which it is too late.
    """
    prefetch_related_objects(list(wanted), *passage_lookups())
    differing = [item for item, passages in wanted.items() if item.body_passages != list(passages)]
    if ids := untouched(differing):
        # Their scores go by position, so they do not fit the new evidence.
        Suggestion.objects.filter(item__in=ids).delete()
        Item.objects.filter(pk__in=ids).update(needs_suggestion=True)
        Evidence.objects.filter(item__in=ids, passage__abstract=None).delete()
        insert(
            Evidence(item=item, passage=passage, position=position)
            for item in differing
            if item.pk in ids
            for position, passage in enumerate(
                wanted[item], start=len(item.passages) - len(item.body_passages)
            )
        )
    return [item for item in differing if item.pk not in ids]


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
