"""Derives a citation's items, claims and verdicts from what is known about it.

Nothing else decides which claims are current, so it is always safe to sync again.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet, prefetch_related_objects

from annotations.items.claims import claims_for, current_keys, new_rating_item, new_span_item
from annotations.items.locking import locking, save_fields
from annotations.models import Basis, Claim, Item, Verdict
from annotations.signals import announce, suggestions_wanted
from annotations.uncited import sync_sentences
from annotations.verdicts.rules import VerdictState
from annotations.verdicts.storing import load_scores, state_of, withdrawn, write_verdicts
from corpus.bulk import batches, insert
from corpus.models import Citation, Project, Sentence
from corpus.prepared import prepared

REASON_FOR_NO_ABSTRACT: dict[str, str] = {
    Citation.State.NOT_FOUND: Verdict.Reason.NOT_FOUND,
    Citation.State.NO_ABSTRACT: Verdict.Reason.NO_ABSTRACT,
    Citation.State.SERVICE_DOWN: Verdict.Reason.SERVICE_DOWN,
    Citation.State.OFFLINE: Verdict.Reason.OFFLINE,
}


@dataclass
class _Link:
    """All that hangs on one citation."""

    citation_id: int
    state: str
    abstract_id: int | None
    is_replaced: bool
    span_item: Item
    verdicts: dict[int | None, Verdict] = field(default_factory=dict)  # By claim id.
    claims: list[Claim] = field(default_factory=list)
    rating_items: dict[int | None, Item] = field(default_factory=dict)  # Live ones, by claim id.
    # By claim id, the last item that people rated against an earlier version of the abstract.
    rated_earlier: dict[int | None, Item] = field(default_factory=dict)


def sync_citations(citation_ids: Iterable[int], by: User | None = None) -> None:
    """Takes the same few queries for each batch, however large the batch or the project."""
    for batch in batches(sorted(set(citation_ids))):
        with transaction.atomic():
            new_span_items = _add_span_items(batch)
            _sync(_load(batch), by, new_span_items)


def sync_new_links(span_items: Sequence[Item]) -> None:
    """As `sync_citations`, for span items made in this transaction, so nothing need be read."""
    links = []
    for item in span_items:
        citation = item.citation
        assert citation
        is_replaced = item.sentence.article.replaced_by_id is not None
        links.append(_Link(citation.pk, citation.state, citation.abstract_id, is_replaced, item))
    _sync(links, None, [item for item in span_items if item.needs_suggestion])


def _sync(links: list[_Link], by: User | None, waiting: Sequence[Item] = ()) -> None:
    _find_claims(links)
    woken = _sync_states(links)
    _sync_verdicts(links, by)
    announce(suggestions_wanted, (item.project_id for item in [*waiting, *woken]))


def sync_items(items: Sequence[Item], by: User | None = None) -> None:
    """Follow up a change to the answers or suggestions of these locked items."""
    for batch in batches(sorted({item.citation_id for item in items if item.citation_id})):
        _sync(_load(batch), by)
    sync_sentences((item.sentence_id for item in items if not item.citation_id), by)


def retire_article(article_id: int) -> None:
    """Withdraw the items and verdicts of an article that has a newer version."""
    citations = Citation.objects.filter(sentence__article=article_id)
    sync_citations(citations.values_list("pk", flat=True))
    Sentence.objects.filter(article=article_id).update(needs_detection=False)
    uncited = Item.objects.filter(sentence__article=article_id, citation=None)
    sync_sentences(uncited.values_list("sentence", flat=True))


def _add_span_items(citation_ids: list[int]) -> list[Item]:
    known = Item.objects.filter(kind=Item.Kind.SPANS, citation__in=citation_ids)
    missing = set(citation_ids) - set(known.values_list("citation", flat=True))
    rows = list(
        Citation.objects.filter(pk__in=missing)
        .checked()
        .order_by("pk")
        .values_list("pk", "sentence", "sentence__article__project")
    )
    projects = Project.objects.in_bulk({project_id for _, _, project_id in rows})
    items = [
        new_span_item(projects[project_id], sentence_id, citation_id)
        for citation_id, sentence_id, project_id in rows
    ]
    return Item.objects.bulk_create(items, ignore_conflicts=True)


def _load(citation_ids: list[int]) -> list[_Link]:
    span_items = {item.citation_id: item for item in _locked_span_items(citation_ids)}
    # Read only now, so that whatever the last holder of the locks wrote is seen.
    unsettled = [item for item in span_items.values() if not item.resolution]
    prefetch_related_objects([item for item in unsettled if item.suggestion_id], "suggestion")
    with_items = [pk for pk in citation_ids if pk in span_items]
    links: dict[int | None, _Link] = {
        pk: _Link(pk, state, abstract_id, successor is not None, span_items[pk])
        for pk, state, abstract_id, successor in _states_of(with_items)
    }
    for verdict in _verdicts_of(with_items):
        links[verdict.citation_id].verdicts[verdict.claim_id] = verdict
    return list(links.values())


def _find_claims(links: list[_Link]) -> None:
    keys = [
        [] if link.is_replaced else current_keys(link.span_item, link.verdicts.values())
        for link in links
    ]
    claims = claims_for([key for group in keys for key in group])
    for link, group in zip(links, keys, strict=True):
        link.claims = [claims[key] for key in group]


def _sync_states(links: list[_Link]) -> list[Item]:
    """Make, open and retire items. Returns those that now wait for the model."""
    stored = defaultdict(list)
    for item in _rating_items_of([link.citation_id for link in links]):
        stored[item.citation_id].append(item)

    new, moved = [], []
    for link in links:
        spans = link.span_item
        if spans.move_to(
            Item.State.RETIRED if link.is_replaced else spans.live_state(is_asked=True)
        ):
            moved.append(spans)
        is_asked = spans.state == Item.State.SETTLED
        to_rate = {claim.pk: claim for claim in link.claims} if link.abstract_id else {}
        for item in stored[link.citation_id]:
            is_live = item.claim_id in to_rate and item.abstract_id == link.abstract_id
            if is_live:
                link.rating_items[item.claim_id] = item
            elif item.claim_id in to_rate and item.resolution:
                link.rated_earlier[item.claim_id] = item
            if item.move_to(item.live_state(is_asked=is_asked) if is_live else Item.State.RETIRED):
                moved.append(item)
        for claim in to_rate.values():
            if claim.pk not in link.rating_items:
                state = Item.State.OPEN if is_asked else Item.State.WAITING
                new.append(new_rating_item(spans.project, claim, link.abstract_id, state))
                link.rating_items[claim.pk] = new[-1]
    insert(new)
    save_fields(moved, ["state", "needs_suggestion"])
    return [item for item in [*new, *moved] if item.needs_suggestion]


def _sync_verdicts(links: list[_Link], by: User | None) -> None:
    load_scores(
        item
        for link in links
        for item in [*link.rating_items.values(), *link.rated_earlier.values()]
    )
    wanted = []
    for link in links:
        standings = _standings(link)
        for claim, standing in standings:
            verdict = link.verdicts.pop(claim.pk if claim else None, None) or Verdict(
                project_id=link.span_item.project_id,
                sentence_id=(claim or link.span_item).sentence_id,
                citation_id=link.citation_id,
                claim=claim,
            )
            wanted.append((verdict, standing))
        wanted += [(verdict, withdrawn(verdict)) for verdict in link.verdicts.values()]
    write_verdicts(wanted, by)


def _standings(link: _Link) -> list[tuple[Claim | None, VerdictState]]:
    if link.is_replaced:
        return []
    if not link.claims:
        return [(None, _claimless_standing(link.span_item))]
    if not link.abstract_id:
        reason = REASON_FOR_NO_ABSTRACT.get(link.state, Verdict.Reason.PENDING)
        return [(claim, VerdictState(reason=reason)) for claim in link.claims]
    return [(claim, _claim_standing(link, claim)) for claim in link.claims]


def _claim_standing(link: _Link, claim: Claim) -> VerdictState:
    """A new version of the abstract leaves people's verdict until people have rated that one."""
    live, earlier = link.rating_items[claim.pk], link.rated_earlier.get(claim.pk)
    if live.resolution or earlier is None:
        return state_of(live)
    kept = state_of(earlier)
    return replace(kept, flags=state_of(live).flags) if live.suggestion_id else kept


def _claimless_standing(item: Item) -> VerdictState:
    if item.resolution:
        no_paper = item.resolution["no_paper"]
        reason = Verdict.Reason.NO_PAPER if no_paper else Verdict.Reason.NO_CLAIM
        return VerdictState(reason=reason, basis=item.basis)
    if item.suggestion:
        version = item.suggestion.model_version
        return VerdictState(
            reason=Verdict.Reason.NO_CLAIM, basis=Basis.MODEL, model_version=version
        )
    return VerdictState()


@prepared
def _locked_span_items(citation_ids: list[int]) -> QuerySet[Item]:
    items = Item.objects.filter(kind=Item.Kind.SPANS, citation__in=citation_ids)
    return locking(items).select_related("project")


@prepared
def _states_of(citation_ids: list[int]) -> QuerySet[Citation, Any]:
    citations = Citation.objects.filter(pk__in=citation_ids).order_by("pk")
    return citations.values_list("pk", "state", "abstract", "sentence__article__replaced_by")


@prepared
def _verdicts_of(citation_ids: list[int]) -> QuerySet[Verdict]:
    return Verdict.objects.filter(citation__in=citation_ids).select_related("claim")


@prepared
def _rating_items_of(citation_ids: list[int]) -> QuerySet[Item]:
    return Item.objects.filter(kind=Item.Kind.RATING, citation__in=citation_ids).order_by("pk")
