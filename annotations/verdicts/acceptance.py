"""What a reviewer's acceptance of a claim covers: the verdict and flags in view, and no others."""

from datetime import datetime
from typing import TypedDict

from django.contrib.auth.models import User

from annotations.models import Verdict
from annotations.verdicts.rules import VerdictState


class Acceptance(TypedDict):
    by: str
    at: str
    note: str
    covers: list[str]


def acceptance_of(state: VerdictState, by: str, at: datetime, note: str = "") -> Acceptance:
    return {"by": by, "at": at.isoformat(), "note": note, "covers": sorted(_in_view(state))}


def follow_acceptance(
    verdict: Verdict, before: VerdictState, state: VerdictState, by: User | None
) -> None:
    """Say whether the acceptance holds for the verdict's new state. Saves nothing.

    A new decision ends it. But a reviewer who finds a flagged claim supported has accepted its
    flags, which the author of an imported decision never saw.
    """
    if state.decided_at and state.decided_at != before.decided_at:
        is_theirs = by is not None and by.get_username() == state.decided_by
        clears_flags = is_theirs and state.flags and state.label == Verdict.Label.SUPPORTED
        accepted = acceptance_of(state, state.decided_by, state.decided_at)
        verdict.acceptance = accepted if clears_flags else None
    covered = set(verdict.acceptance["covers"]) if verdict.acceptance else set()
    verdict.is_accepted = _in_view(state) <= covered


def _in_view(state: VerdictState) -> set[str]:
    """A flag counts with its detail, since a retraction is of one kind with a mere concern."""
    seen = {f"{state.label}: {state.reason}"}
    seen |= {f"{flag['kind']}: {flag['detail']}" for flag in state.flags}
    return seen | ({f"sent back: {state.opposing_id or ''}"} if state.is_sent_back else set())
