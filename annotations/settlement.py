"""The rules by which people's answers agree, and what they amount to. No database is touched."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, cast

from annotations.content import Content, Rating, RatingContent, SpanContent
from annotations.models import Answer, Item, Verdict
from ml.records import NOT_ENOUGH_INFO, REFUTES, SUPPORTS

SUPPORTED_ABOVE = 4
UNSUPPORTED_BELOW = 3
CONTRADICTION_SCORE = 2
SUPPORTING_SCORE = 4

Label, Reason = Verdict.Label, Verdict.Reason
# The range of the best unmarked score for each verdict, or for its reason.
BEST_SCORE_FOR: dict[str, tuple[int, int]] = {
    Label.UNSUPPORTED: (1, 2),
    Label.UNCERTAIN: (3, 4),
    Label.SUPPORTED: (5, 5),
    Reason.CONTRADICTED: (1, 4),
    Reason.DISPUTED: (5, 5),
}


class Finding(NamedTuple):
    label: str
    reason: str
    deciding: int | None  # The index of the passage that decides.


class Settlement(NamedTuple):
    resolution: Content | None
    dispute: str  # An `Item.Dispute`, or empty when the answers settle the item.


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
    return SUPPORTS if rating["score"] >= SUPPORTING_SCORE else NOT_ENOUGH_INFO


def mean_ratings(answers: Sequence[RatingContent]) -> RatingContent:
    """Each passage's mean score. A passage that anyone marked as contradicting keeps the mark."""
    means: list[Rating] = []
    for ratings in zip(*(answer["ratings"] for answer in answers), strict=True):
        contradicts = any(rating["contradicts"] for rating in ratings)
        score = CONTRADICTION_SCORE if contradicts else fmean(rating["score"] for rating in ratings)
        means.append({"score": score, "contradicts": contradicts})
    return {"ratings": means}


def settle(kind: str, answers: Sequence[Content]) -> Settlement:
    if kind == Item.Kind.RATING:
        return _settle_ratings(cast(Sequence[RatingContent], answers))
    if all(answer == answers[0] for answer in answers):
        return Settlement(answers[0], "")
    return Settlement(None, Item.Dispute.SPANS)


def _settle_ratings(answers: Sequence[RatingContent]) -> Settlement:
    mean = mean_ratings(answers)
    labels = {verdict_from_ratings(answer["ratings"]).label for answer in answers}
    marks = {tuple(rating["contradicts"] for rating in answer["ratings"]) for answer in answers}
    if len(labels) > 1:
        return Settlement(mean, Item.Dispute.VERDICTS)
    if Label.UNCERTAIN in {*labels, verdict_from_ratings(mean["ratings"]).label}:
        return Settlement(mean, Item.Dispute.UNCERTAIN)
    return Settlement(mean, Item.Dispute.MARKS if len(marks) > 1 else "")


def whole_ratings(content: RatingContent) -> list[Rating]:
    """A model's or a mean's scores as a person would give them. This is what pre-fill shows.

    A model's cut-offs are fitted, so plain rounding could change its verdict. Its scores are
    rounded so that accepting them gives the verdict that it gave.
    """
    ratings, deciding = content["ratings"], content.get("deciding")
    verdict, reason = content.get("verdict", ""), content.get("reason", "")
    lowest, highest = BEST_SCORE_FOR.get(reason) or BEST_SCORE_FOR.get(verdict, (1, 5))
    marked = {index for index, rating in enumerate(ratings) if rating["contradicts"]}
    if reason in (Reason.CONTRADICTED, Reason.DISPUTED):
        marked = marked or {deciding or 0}
    elif verdict:
        marked = set()
    unmarked = [index for index in range(len(ratings)) if index not in marked]
    stances = content.get("stances") or [""] * len(ratings)
    best = max(
        unmarked,
        key=lambda index: (index == deciding, stances[index] == SUPPORTS, ratings[index]["score"]),
        default=None,
    )
    whole: list[Rating] = []
    for index, rating in enumerate(ratings):
        score = min(highest, max(lowest if index == best else 1, int(rating["score"] + 0.5)))
        contradicts = index in marked
        whole.append(
            {"score": CONTRADICTION_SCORE if contradicts else score, "contradicts": contradicts}
        )
    return whole


def prefill(kind: str, content: Content) -> Content:
    """Content in the form of a person's answer."""
    if kind == Item.Kind.RATING:
        return {"ratings": whole_ratings(cast(RatingContent, content))}
    return content


def marked_characters(content: SpanContent) -> set[tuple[int, int]]:
    """`(sentence id, offset)` of every character in any claim."""
    return {
        (claim["sentence"], offset)
        for claim in content["claims"]
        for start, end in claim["fragments"]
        for offset in range(start, end)
    }


def outcome_of(kind: str, suggested: Content, answer: Content) -> Answer.Outcome:
    """Accepted as shown, edited if any part of the suggestion was kept, and else rejected."""
    shown = prefill(kind, suggested)
    if shown == answer:
        return Answer.Outcome.ACCEPTED
    if kind == Item.Kind.RATING:
        ratings = (cast(RatingContent, content)["ratings"] for content in (shown, answer))
        kept = any(ours == theirs for ours, theirs in zip(*ratings, strict=True))
    else:
        ours, theirs = (marked_characters(cast(SpanContent, each)) for each in (shown, answer))
        kept = bool(ours & theirs)
    return Answer.Outcome.EDITED if kept else Answer.Outcome.REJECTED
