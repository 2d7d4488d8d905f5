"""Keeps the Verdict rows, and their history, in step with items and with papers' records."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.contrib.auth.models import User
from django.db.models import Prefetch, prefetch_related_objects
from django.utils import timezone

from annotations.items.locking import save_fields
from annotations.models import Answer, Basis, Item, Verdict, VerdictChange, passage_lookups
from annotations.verdicts.acceptance import follow_acceptance
from annotations.verdicts.ratings import Finding, model_finding, verdict_from_ratings
from annotations.verdicts.records import flags_of_records
from annotations.verdicts.rules import FIELDS, VerdictState, prevailing
from corpus.bulk import insert

HISTORY_FIELDS = ("label", "reason", "basis", "model_version", "is_current", "is_sent_back")
_DERIVED_FIELDS = ("flag_kinds", "rank", "updated_at", "acceptance", "is_accepted")
STORED_FIELDS = [*(each.name for each in FIELDS), *_DERIVED_FIELDS]


def load_scores(items: Iterable[Item]) -> None:
    """Fetch what `state_of` reads, for all these rating items at once."""
    scored = [item for item in items if item.resolution or item.suggestion_id]
    prefetch_related_objects([item for item in scored if item.suggestion_id], "suggestion")
    prefetch_related_objects(scored, *passage_lookups())
    if reviewed := [item for item in scored if item.basis == Basis.REVIEWER]:
        reviews = Answer.objects.filter(kind=Answer.Kind.REVIEW).select_related("user")
        in_order = reviews.order_by("updated_at", "pk")
        prefetch_related_objects(reviewed, Prefetch("answers", in_order))


def state_of(item: Item) -> VerdictState:
    """A rating item's verdict: from people's ratings if it has any, and else from the model's."""
    suggestion = item.suggestion
    state = VerdictState(
        item_id=item.pk, flags=suggestion.content.get("flags", []) if suggestion else []
    )
    if item.resolution:
        ratings = item.resolution["ratings"]
        finding = verdict_from_ratings(ratings)
        in_doubt = item.dispute in {Item.Dispute.VERDICTS, Item.Dispute.UNCERTAIN}
        if in_doubt and finding.label != Verdict.Label.UNCERTAIN:
            finding = Finding(Verdict.Label.UNCERTAIN, "", finding.deciding)
        state = replace(state, basis=item.basis)
        if item.basis == Basis.REVIEWER:
            *_, last = item.answers.all()
            state = replace(state, decided_by=last.author, decided_at=last.updated_at)
    elif suggestion:
        ratings, finding = suggestion.content["ratings"], model_finding(suggestion.content)
        version, confidence = suggestion.model_version, suggestion.confidence
        state = replace(state, basis=Basis.MODEL, model_version=version, confidence=confidence)
        state = replace(state, is_unproven=suggestion.content.get("is_unproven", False))
    else:
        return state
    state = replace(state, label=finding.label, reason=finding.reason)
    if finding.deciding is None:
        return state
    passage, rating = item.passages[finding.deciding], ratings[finding.deciding]
    return replace(state, passage_id=passage.pk, score=rating["score"])


def withdrawn(verdict: Verdict, *, with_article: bool = False) -> VerdictState:
    is_final = with_article and (verdict.is_current or verdict.is_final)
    return replace(VerdictState.of(verdict), is_current=False, is_final=is_final)


def write_verdicts(wanted: Sequence[tuple[Verdict, VerdictState]], by: User | None) -> None:
    """Store new and changed verdicts, and note each change that a reader would see."""
    new: list[Verdict] = []
    changed: list[Verdict] = []
    history = []
    differing = set(_DERIVED_FIELDS)
    now = timezone.now()
    for (verdict, derived), of_record in zip(wanted, flags_of_records(wanted), strict=True):
        before = VerdictState.of(verdict)
        state = prevailing(before, derived, of_record.flags, is_reinstated=of_record.is_reinstated)
        if verdict.pk and before == state:
            continue
        if change := _change(verdict, before, state):
            change.changed_by, change.changed_at = by, now
            history.append(change)
        for name, value in vars(state).items():
            if verdict.pk and getattr(verdict, name) != value:
                differing.add(name)
            setattr(verdict, name, value)
        verdict.flag_kinds = " ".join(flag["kind"] for flag in state.flags)
        verdict.rank, verdict.updated_at = state.rank, now
        follow_acceptance(verdict, before, state, by)
        (changed if verdict.pk else new).append(verdict)
    insert(new)
    save_fields(changed, [name for name in STORED_FIELDS if name in differing])
    insert(history)


def event_in_history(
    verdict: Verdict, event: str, by: User | None, note: str = ""
) -> VerdictChange:
    """An unsaved entry for something that left the verdict as it was."""
    noted = {name: getattr(verdict, name) for name in HISTORY_FIELDS}
    return VerdictChange(verdict=verdict, event=event, changed_by=by, note=note, **noted)


def _change(verdict: Verdict, before: VerdictState, state: VerdictState) -> VerdictChange | None:
    noted = {name: getattr(state, name) for name in HISTORY_FIELDS}
    if state.is_ruling and state.decided_at != before.decided_at:
        return VerdictChange(verdict=verdict, note=state.note, **noted)
    if state.is_sent_back and state.notice != before.notice:
        return VerdictChange(verdict=verdict, note=state.notice, **noted)
    if state.opposing_id and not before.opposing_id:
        return VerdictChange(verdict=verdict, note=VerdictChange.OPPOSED, **noted)
    is_news = any(getattr(before, name) != value for name, value in noted.items())
    # A verdict's first wait for the model is no part of its story.
    never_checked = before.reason == Verdict.Reason.PENDING or not verdict.pk
    if is_news and not (never_checked and state.reason == Verdict.Reason.PENDING):
        return VerdictChange(verdict=verdict, **noted)
    return None
