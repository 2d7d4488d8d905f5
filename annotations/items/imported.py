"""Items for claims that come from files. Calling a function again adds nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import cast

from django.db import transaction
from django.db.models import prefetch_related_objects

from annotations.answers.content import MarkedClaim
from annotations.items.claims import ClaimKey, claims_for, new_rating_item
from annotations.items.evidence import add_rating_items, set_body_evidence
from annotations.items.locking import lock
from annotations.items.sync import sync_citations, sync_items
from annotations.models import Item, passage_lookups
from annotations.signals import announce, suggestions_wanted
from corpus.bulk import batches, insert
from corpus.files.problems import quoted
from corpus.models import Passage, Project
from jobs.errors import UserError


@dataclass(frozen=True)
class CitedClaim:
    citation_id: int
    claim: MarkedClaim
    abstract_id: int
    from_body: Sequence[Passage] = ()


@dataclass(frozen=True)
class UncitedClaim:
    claim: MarkedClaim
    passages: Sequence[Passage]  # Unsaved ones are saved, unless an item has these words already.


def span_items(citation_ids: Sequence[int]) -> dict[int, Item]:
    """Each citation's span item, by citation id. A link in a reference list has none."""
    sync_citations(citation_ids)
    return {
        cast(int, item.citation_id): item
        for batch in batches(citation_ids)
        for item in Item.objects.filter(kind=Item.Kind.SPANS, citation__in=batch)
    }


def rating_items(project: Project, claims: Iterable[CitedClaim]) -> list[Item]:
    """The rating item of each claim, in order. Store the span answers first.

    A claim that is not its link's current one gets a retired item, which keeps its ratings.
    """
    items = []
    for batch in batches(claims):
        with transaction.atomic():
            wanted = [
                (ClaimKey.marked(each.citation_id, each.claim), each.abstract_id, each.from_body)
                for each in batch
            ]
            items += _items_for(project, wanted, Item.State.RETIRED)[0]
    return items


def store_uncited_claims(project: Project, claims: Iterable[UncitedClaim]) -> list[Item]:
    """A rating item for each claim, in order, with its passages as Evidence."""
    items = []
    for batch in batches(claims):
        with transaction.atomic():
            wanted = [(ClaimKey.marked(None, each.claim), None, each.passages) for each in batch]
            found, new = _items_for(project, wanted, Item.State.OPEN)
            sync_items(new)
            announce(suggestions_wanted, (item.project_id for item in new))
        items += found
    return items


def _items_for(
    project: Project, wanted: Sequence[tuple[ClaimKey, int | None, Sequence[Passage]]], state: str
) -> tuple[list[Item], list[Item]]:
    """The item of each `(claim, abstract id, passages)`, and those among them that are new."""
    claims = claims_for([key for key, _, _ in wanted])
    stored = Item.objects.filter(claim__in=[claims[key] for key, _, _ in wanted])
    prefetch_related_objects(list(stored), *passage_lookups())
    # Ratings go by position, so they fit only an item with the same passages.
    known = {(item.claim_id, item.abstract_id or item.passage_texts): item for item in stored}
    found, new = [], {}
    for key, abstract_id, passages in wanted:
        subject = claims[key].pk, abstract_id or tuple(each.text for each in passages)
        if subject not in known:
            known[subject] = new_rating_item(project, claims[key], abstract_id, state)
        if not known[subject].pk:
            new[subject] = known[subject], passages
        elif abstract_id:
            _match_body(known[subject], passages)
        found.append(known[subject])
    unsaved = {id(each): each for _, passages in new.values() for each in passages if not each.pk}
    insert(unsaved.values())
    return found, add_rating_items(list(new.values()))


def _match_body(item: Item, passages: Sequence[Passage]) -> None:
    """Give a stored item the passages of the body on which the file rates its claim."""
    if [it.text for it in item.body_passages] == [it.text for it in passages]:
        return
    too_late = set_body_evidence({lock([item])[0]: insert(passages)})
    if too_late:
        raise UserError(
            f"The file rates {quoted(str(item.claim))} on other passages of its paper than people "
            "here have. Import it into another project."
        )
    item.refresh_from_db()
