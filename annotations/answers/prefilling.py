"""A suggestion in the form of an answer, and what a person made of it. No database is touched."""

from typing import cast

from annotations.answers.content import (
    Content,
    Rating,
    RatingContent,
    SpanContent,
    marked_characters,
)
from annotations.models import Answer, Item, Verdict
from annotations.verdicts.ratings import CONTRADICTION_SCORE
from ml.records import SUPPORTS

Label, Reason = Verdict.Label, Verdict.Reason
# The range of the best unmarked score for each verdict, or for its reason.
BEST_SCORE_FOR: dict[str, tuple[int, int]] = {
    Label.UNSUPPORTED: (1, 2),
    Label.UNCERTAIN: (3, 4),
    Label.SUPPORTED: (5, 5),
    Reason.CONTRADICTED: (1, 4),
    Reason.DISPUTED: (5, 5),
}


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
