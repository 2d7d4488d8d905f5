"""A reviewer's word on a verdict as a whole. It rates no passage, so it teaches only the judge."""

from dataclasses import replace
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotations.answers.validation import clean_comment
from annotations.errors import InvalidAnswerError, StaleError, UnavailableError
from annotations.items.locking import items_beside, lock_rows
from annotations.models import Basis, Verdict
from annotations.signals import announce, verdict_ruled
from annotations.verdicts.rules import AGAINST, VerdictState
from annotations.verdicts.storing import write_verdicts

Label, Reason = Verdict.Label, Verdict.Reason
# What a reviewer can rule: the verdict, its reason, and the two in words.
OUTCOMES: dict[str, tuple[str, str, str]] = {
    "supported": (Label.SUPPORTED, "", "Supported"),
    "uncertain": (Label.UNCERTAIN, "", "Uncertain"),
    "disputed": (Label.UNCERTAIN, Reason.DISPUTED, "Uncertain: evidence both ways"),
    "unrelated": (Label.UNSUPPORTED, Reason.UNRELATED, "Unsupported: nothing says it"),
    "contradicted": (Label.UNSUPPORTED, Reason.CONTRADICTED, "Unsupported: contradicted"),
}
NO_PASSAGE = -1


@transaction.atomic
def rule(
    verdict: Verdict,
    user: User,
    *,
    outcome: str = "",
    passage: int | None = None,
    note: str = "",
    seen: datetime | None = None,
) -> Verdict:
    """Override the verdict with one of `OUTCOMES`, or else confirm it. Callers check the role.

    `passage` is the index of the one that decides, or `NO_PASSAGE`. Without it the present one is
    kept, unless the verdict changes sides. `seen` is the `updated_at` that was in view.
    """
    note, verdict = clean_comment(note), lock_current(verdict)
    if not verdict.claim_id:
        raise UnavailableError("This link has no claim to decide. Mark the claim first.")
    if not outcome and verdict.label == Label.UNCHECKED:
        raise InvalidAnswerError("There is no verdict to confirm. Choose one.")

    before = VerdictState.of(verdict)
    label, reason = OUTCOMES[outcome][:2] if outcome else (before.label, before.reason)
    if passage is not None:
        passage_id = None if passage == NO_PASSAGE else _passage_id(verdict, passage)
    else:
        still_decides = not before.rested_on and _side(reason) == _side(before.reason)
        passage_id = before.passage_id if still_decides else None
    ruling = as_ruling(before.resting_on(passage_id), (label, reason), user.get_username(), note)
    if ruling == before:
        return verdict
    if seen and seen != verdict.updated_at:
        raise StaleError("This verdict changed while you had it open. Read it, and decide again.")
    write_verdicts([(verdict, replace(ruling, decided_at=timezone.now()))], user)
    announce(verdict_ruled, [verdict.project_id])
    return verdict


def lock_current(verdict: Verdict) -> Verdict:
    """A fresh copy, locked until the transaction ends. One that was withdrawn is refused."""
    lock_rows(items_beside(verdict))
    verdict = Verdict.objects.get(pk=verdict.pk)
    if not verdict.is_current:
        raise UnavailableError("This claim was replaced. Decide the one that took its place.")
    return verdict


def as_ruling(
    standing: VerdictState, outcome: tuple[str, str], author: str, note: str
) -> VerdictState:
    return replace(
        standing,
        label=outcome[0],
        reason=outcome[1],
        basis=Basis.REVIEWER,
        model_version="",
        confidence=None,
        decided_by=author,
        is_ruling=True,
        note=note,
        is_sent_back=False,
        rested_on="",
        opposing_id=None,
    )


def _side(reason: str) -> str:
    """What a deciding passage does: it backs the claim, speaks against it, or is only nearest."""
    return Reason.CONTRADICTED if reason in AGAINST else reason


def _passage_id(verdict: Verdict, index: int) -> int:
    passages = verdict.item.passages if verdict.item else []
    if not 0 <= index < len(passages):
        raise InvalidAnswerError(f"This claim has {len(passages)} passages, counted from 0.")
    return passages[index].pk
