"""A reviewer lets a claim stand. Its verdict stays, and no longer holds the story up."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotations.answers.validation import clean_comment
from annotations.errors import StaleError, UnavailableError
from annotations.models import Verdict, VerdictChange
from annotations.review.verdicts import lock_current
from annotations.verdicts.acceptance import acceptance_of
from annotations.verdicts.rules import VerdictState
from annotations.verdicts.storing import event_in_history


@transaction.atomic
def accept(
    verdict: Verdict, user: User, *, note: str = "", seen: datetime | None = None
) -> Verdict:
    """Callers check the role. `seen` is the `updated_at` that was in view."""
    note, verdict = clean_comment(note), lock_current(verdict)
    if verdict.reason == Verdict.Reason.PENDING:
        raise UnavailableError("This claim is still being checked. Wait for its verdict.")
    if verdict.is_accepted and verdict.acceptance and verdict.acceptance["note"] == note:
        return verdict
    if seen and seen != verdict.updated_at:
        raise StaleError("This verdict changed while you had it open. Read it, and decide again.")
    state = VerdictState.of(verdict)
    verdict.acceptance = acceptance_of(state, user.get_username(), timezone.now(), note)
    return _save(verdict, user, VerdictChange.Event.ACCEPTED, note)


@transaction.atomic
def withdraw_acceptance(verdict: Verdict, user: User) -> Verdict:
    verdict = lock_current(verdict)
    if not verdict.acceptance:
        return verdict
    verdict.acceptance = None
    return _save(verdict, user, VerdictChange.Event.UNACCEPTED)


def _save(verdict: Verdict, user: User, event: str, note: str = "") -> Verdict:
    verdict.is_accepted, verdict.updated_at = bool(verdict.acceptance), timezone.now()
    verdict.save(update_fields=["acceptance", "is_accepted", "updated_at"])
    event_in_history(verdict, event, user, note).save()
    return verdict
