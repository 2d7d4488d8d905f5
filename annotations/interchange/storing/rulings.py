"""Reviewers' rulings, which no answer implies."""

from collections.abc import Sequence
from dataclasses import replace

from annotations.interchange.records import RulingRecord
from annotations.interchange.storing.texts import StoredText
from annotations.items.locking import lock
from annotations.models import Evidence, Item, Verdict, passage_lookups
from annotations.review.verdicts import as_ruling
from annotations.verdicts.rules import VerdictState
from annotations.verdicts.storing import load_scores, state_of, write_verdicts
from corpus.text import storable


def store_rulings(texts: Sequence[StoredText]) -> None:
    """Store a file's rulings, but none that is older than the verdict's latest review."""
    given = {
        (text.sentence_id(each.claim.sentence), each.claim.fragments, each.link): each
        for text in texts
        for each in text.document.rulings
    }
    if not given:
        return
    verdicts = Verdict.objects.filter(sentence__in={key[0] for key in given}, claim__isnull=False)
    lock(list(Item.objects.filter(sentence__in=verdicts.values("sentence"))))
    verdicts = verdicts.exclude(citation__is_withdrawn=True)
    loaded = verdicts.select_related("claim", "citation__sentence", "item")
    wanted = []
    for verdict in loaded.prefetch_related(*passage_lookups("item__")):
        assert verdict.claim
        fragments = tuple((start, end) for start, end in verdict.claim.fragments)
        ruling = given.get((verdict.sentence_id, fragments, link_place(verdict)))
        if ruling and not (verdict.decided_at and verdict.decided_at >= ruling.decided_at):
            wanted.append((verdict, _state(verdict, ruling)))
    write_verdicts(wanted, None)


def link_place(verdict: Verdict) -> tuple[int, int] | None:
    citation = verdict.citation
    # A file has no negative numbers, and the claim's own sentence tells a title from the first.
    return (max(citation.sentence.position, 0), citation.start) if citation else None


def _state(verdict: Verdict, ruling: RulingRecord) -> VerdictState:
    passages = verdict.item.passages if verdict.item else []
    if ruling.rested_on:
        earlier = Evidence.objects.filter(item__claim=verdict.claim_id).select_related("passage")
        passages = [each.passage for each in earlier.order_by("pk")]
    deciding = next((each for each in passages if each.text == ruling.passage), None)
    state = as_ruling(
        VerdictState.of(verdict).resting_on(deciding.pk if deciding else None),
        (ruling.verdict, ruling.reason),
        storable(ruling.author),
        storable(ruling.note),
    )
    if ruling.rested_on:
        load_scores([verdict.item] if verdict.item else [])
        state = replace(state, rested_on=ruling.rested_on)
        state = state.facing(state_of(verdict.item)) if verdict.item else state
    return replace(state, decided_at=ruling.decided_at, is_sent_back=ruling.is_sent_back)
