"""Which claims need attention before their story can go out."""

from django.db import models

from annotations.models import Verdict


class Attention(models.TextChoices):
    """The gravest comes first. Each label follows a number, as in “2 flagged”."""

    UNSUPPORTED = "unsupported", "unsupported"
    FLAGGED = "flagged", "flagged"
    REVIEW = "review", "waiting for review"
    UNCERTAIN = "uncertain", "ruled uncertain"
    UNCHECKED = "unchecked", "unchecked"
    PENDING = "pending", "still being checked"


# All that `attention_of` reads of a row.
ATTENTION_FIELDS = ("is_accepted", "label", "reason", "flag_kinds")


def attention_of(verdict: Verdict) -> Attention | None:
    """Why it holds its story up, if it does. The row comes from `with_review_cause`."""
    if verdict.is_accepted:
        return None
    holds = {
        Attention.PENDING: verdict.reason == Verdict.Reason.PENDING,
        Attention.UNSUPPORTED: verdict.label == Verdict.Label.UNSUPPORTED,
        Attention.FLAGGED: verdict.is_warned,
        Attention.REVIEW: bool(verdict.review_cause),
        Attention.UNCERTAIN: verdict.label == Verdict.Label.UNCERTAIN,
        Attention.UNCHECKED: verdict.label == Verdict.Label.UNCHECKED,
    }
    return next((why for why, is_so in holds.items() if is_so), None)
