"""The verdict that a list of ratings amounts to. No database is touched."""

from collections.abc import Sequence
from typing import NamedTuple

from annotations.answers.content import Rating, RatingContent
from annotations.models import Verdict
from ml.records import NOT_ENOUGH_INFO, REFUTES, SUPPORTS

SUPPORTED_ABOVE = 4
UNSUPPORTED_BELOW = 3
CONTRADICTION_SCORE = 2

Label, Reason = Verdict.Label, Verdict.Reason


class Finding(NamedTuple):
    label: str
    reason: str
    deciding: int | None  # The index of the passage that decides.


def verdict_from_ratings(ratings: Sequence[Rating]) -> Finding:
    """The verdict of one person's ratings, or of the mean of several people's, unrounded."""
    best = max(range(len(ratings)), key=lambda index: ratings[index]["score"])
    top_score = ratings[best]["score"]
    marked = [index for index, rating in enumerate(ratings) if rating["contradicts"]]
    if marked and top_score > SUPPORTED_ABOVE:
        return Finding(Label.UNCERTAIN, Reason.DISPUTED, marked[0])
    if marked:
        return Finding(Label.UNSUPPORTED, Reason.CONTRADICTED, marked[0])
    if top_score > SUPPORTED_ABOVE:
        return Finding(Label.SUPPORTED, "", best)
    if top_score < UNSUPPORTED_BELOW:
        return Finding(Label.UNSUPPORTED, Reason.UNRELATED, best)
    return Finding(Label.UNCERTAIN, "", best)


def model_finding(content: RatingContent) -> Finding:
    """A model's own verdict, or else what its scores amount to."""
    finding = verdict_from_ratings(content["ratings"])
    if "verdict" not in content:
        return finding
    deciding = content.get("deciding", finding.deciding)
    return Finding(content["verdict"], content.get("reason") or "", deciding)


def stance_of(rating: Rating) -> str:
    if rating["contradicts"]:
        return REFUTES
    return SUPPORTS if rating["score"] > SUPPORTED_ABOVE else NOT_ENOUGH_INFO
