"""Derives the claims, searches and verdicts of sentences that cite nothing.

A sentence's detection item is to these what a link's span item is to cited claims, and it is
always safe to sync again.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import prefetch_related_objects

from annotations.items.claims import claims_for, current_keys, new_span_item
from annotations.items.locking import locking, save_fields
from annotations.models import DETECTIONS, Basis, Claim, Item, Search, Verdict
from annotations.signals import announce, evidence_wanted, suggestions_wanted
from annotations.verdicts.rules import VerdictState
from annotations.verdicts.storing import load_scores, state_of, withdrawn, write_verdicts
from corpus.bulk import batches
from corpus.models import Project, Sentence

REASON_FOR_NO_SEARCH: dict[str, str] = {
    Search.State.FAILED: Verdict.Reason.SEARCH_FAILED,
    Search.State.NO_SOURCES: Verdict.Reason.NO_SOURCES,
}


@dataclass
class _Sentence:
    """All that hangs on one sentence. A claim that came with its evidence has no `detection`."""

    is_replaced: bool
    detection: Item | None = None
    rating_items: dict[int | None, Item] = field(default_factory=dict)  # By claim id.
    verdicts: dict[int | None, Verdict] = field(default_factory=dict)  # By claim id.
    claims: list[Claim] = field(default_factory=list)


def detection_items(project: Project, sentence_ids: Sequence[int]) -> list[Item]:
    """Each sentence's detection item, in order. One that is missing is made."""
    stored = Item.objects.filter(DETECTIONS, sentence__in=sentence_ids)
    known = set(stored.values_list("sentence", flat=True))
    new = (new_span_item(project, pk, None) for pk in sentence_ids if pk not in known)
    Item.objects.bulk_create(new, ignore_conflicts=True)
    items = {item.sentence_id: item for item in stored.all()}
    return [items[sentence_id] for sentence_id in sentence_ids]


def sync_sentences(sentence_ids: Iterable[int], by: User | None = None) -> None:
    """Takes the same few queries for each batch, however large the batch or the project."""
    for batch in batches(sorted(set(sentence_ids))):
        with transaction.atomic():
            sentences = _load(batch)
            _find_claims(sentences)
            _sync_states(sentences)
            _sync_verdicts(sentences, _sync_searches(sentences), by)


def _load(sentence_ids: list[int]) -> list[_Sentence]:
    items = list(locking(Item.objects.filter(sentence__in=sentence_ids, citation=None)))
    # Read only now, so that whatever the last holder of the locks wrote is seen.
    prefetch_related_objects([item for item in items if item.suggestion_id], "suggestion")
    prefetch_related_objects([item for item in items if item.claim_id], "claim")
    rows = Sentence.objects.filter(pk__in=sentence_ids).values_list("pk", "article__replaced_by")
    sentences = {pk: _Sentence(successor is not None) for pk, successor in rows}
    for item in items:
        if item.is_detection:
            sentences[item.sentence_id].detection = item
        else:
            sentences[item.sentence_id].rating_items[item.claim_id] = item
    verdicts = Verdict.objects.filter(sentence__in=sentence_ids, citation=None)
    for verdict in verdicts.select_related("claim"):
        sentences[verdict.sentence_id].verdicts[verdict.claim_id] = verdict
    return list(sentences.values())


def _find_claims(sentences: list[_Sentence]) -> None:
    live = [each for each in sentences if not each.is_replaced]
    keys = [
        current_keys(each.detection, each.verdicts.values()) if each.detection else []
        for each in live
    ]
    claims = claims_for([key for group in keys for key in group])
    for each, group in zip(live, keys, strict=True):
        given = [item.claim for item in each.rating_items.values() if item.claim]
        each.claims = [claims[key] for key in group] if each.detection else given


def _sync_states(sentences: list[_Sentence]) -> None:
    states = []
    for each in sentences:
        is_asked = True
        if item := each.detection:
            state = Item.State.RETIRED if each.is_replaced else item.live_state(is_asked=True)
            states.append((item, state))
            is_asked = state == Item.State.SETTLED
        current = {claim.pk for claim in each.claims}
        states += [
            (item, item.live_state(is_asked=is_asked) if pk in current else Item.State.RETIRED)
            for pk, item in each.rating_items.items()
        ]
    moved = [item for item, state in states if item.move_to(state)]
    save_fields(moved, ["state", "needs_suggestion"])
    announce(suggestions_wanted, (item.project_id for item in moved if item.needs_suggestion))


def _sync_searches(sentences: list[_Sentence]) -> dict[int, Search]:
    """The search of each claim that has no evidence yet, by claim id."""
    wanted = [
        Search(project_id=each.detection.project_id, claim=claim)
        for each in sentences
        for claim in each.claims
        if each.detection and claim.pk not in each.rating_items
    ]
    stored = Search.objects.filter(claim__in=[search.claim for search in wanted])
    searches = {search.claim_id: search for search in stored}
    new = Search.objects.bulk_create(each for each in wanted if each.claim_id not in searches)
    searches |= {search.claim_id: search for search in new}
    pending = [each for each in searches.values() if each.state == Search.State.PENDING]
    announce(evidence_wanted, (each.project_id for each in pending if each.due_at))
    announce(suggestions_wanted, (each.project_id for each in pending if each.candidates))
    return searches


def _sync_verdicts(
    sentences: list[_Sentence], searches: dict[int, Search], by: User | None
) -> None:
    load_scores(item for each in sentences for item in each.rating_items.values())
    wanted = []
    for each in sentences:
        for claim in each.claims:
            item = each.rating_items.get(claim.pk)
            verdict = each.verdicts.pop(claim.pk, None) or Verdict(
                project_id=(item or searches[claim.pk]).project_id,
                sentence_id=claim.sentence_id,
                claim=claim,
            )
            wanted.append((verdict, state_of(item) if item else _standing(searches[claim.pk])))
        wanted += [(verdict, withdrawn(verdict)) for verdict in each.verdicts.values()]
    write_verdicts(wanted, by)


def _standing(search: Search) -> VerdictState:
    if search.state == Search.State.NOTHING_FOUND:
        label, reason = Verdict.Label.UNSUPPORTED, Verdict.Reason.UNRELATED
        return VerdictState(label, reason, Basis.MODEL, search.model_version)
    return VerdictState(reason=REASON_FOR_NO_SEARCH.get(search.state, Verdict.Reason.PENDING))
