"""When annotators' answers agree, and what they agree on. No database is touched."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, cast

from annotations.answers.content import Content, Rating, RatingContent
from annotations.models import Item, Verdict
from annotations.verdicts.ratings import CONTRADICTION_SCORE, verdict_from_ratings

Label = Verdict.Label


class Consensus(NamedTuple):
    resolution: Content | None
    dispute: str  # An `Item.Dispute`, or empty when the answers settle the item.


def mean_ratings(answers: Sequence[RatingContent]) -> RatingContent:
    """Each passage's mean score. A passage that anyone marked as contradicting keeps the mark."""
    means: list[Rating] = []
    for ratings in zip(*(answer["ratings"] for answer in answers), strict=True):
        contradicts = any(rating["contradicts"] for rating in ratings)
        score = CONTRADICTION_SCORE if contradicts else fmean(rating["score"] for rating in ratings)
        means.append({"score": score, "contradicts": contradicts})
    return {"ratings": means}


def consensus_of(kind: str, answers: Sequence[Content]) -> Consensus:
    if kind == Item.Kind.RATING:
        return _consensus_of_ratings(cast(Sequence[RatingContent], answers))
    if all(answer == answers[0] for answer in answers):
        return Consensus(answers[0], "")
    return Consensus(None, Item.Dispute.SPANS)


def _consensus_of_ratings(answers: Sequence[RatingContent]) -> Consensus:
    mean = mean_ratings(answers)
    labels = {verdict_from_ratings(answer["ratings"]).label for answer in answers}
    marks = {tuple(rating["contradicts"] for rating in answer["ratings"]) for answer in answers}
    if len(labels) > 1:
        return Consensus(mean, Item.Dispute.VERDICTS)
    if Label.UNCERTAIN in {*labels, verdict_from_ratings(mean["ratings"]).label}:
        return Consensus(mean, Item.Dispute.UNCERTAIN)
    return Consensus(mean, Item.Dispute.MARKS if len(marks) > 1 else "")
