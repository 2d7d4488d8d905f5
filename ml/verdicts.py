"""From the scores of an abstract's sentences to a verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

SUPPORTED = "supported"
UNCERTAIN = "uncertain"
UNSUPPORTED = "unsupported"
UNCHECKED = "unchecked"
VERDICTS = (SUPPORTED, UNCERTAIN, UNSUPPORTED)

UNRELATED = "unrelated"
CONTRADICTED = "contradicted"
DISPUTED = "disputed"
NO_ABSTRACT = "no_abstract"
NO_CLAIM = "no_claim"
LANGUAGE = "language"

# What a judge can make of a claim that it has read, as a verdict and a reason.
OUTCOMES = {
    SUPPORTED: (SUPPORTED, None),
    UNCERTAIN: (UNCERTAIN, None),
    CONTRADICTED: (UNSUPPORTED, CONTRADICTED),
    UNRELATED: (UNSUPPORTED, UNRELATED),
}
# The label of a claim that must not pass, where any other outcome would do.
WRONG = "wrong"


@dataclass(frozen=True)
class Cutoffs:
    """The defaults are the scale's own, for people's mean scores. A model fits its own pair."""

    unsupported_below: float = 3.0
    supported_above: float = 4.0

    def verdict(self, score: float) -> str:
        if score > self.supported_above:
            return SUPPORTED
        return UNSUPPORTED if score < self.unsupported_below else UNCERTAIN


def rated_verdict(scores: Sequence[float]) -> str:
    """The verdict from people's mean scores for each passage, unrounded."""
    return Cutoffs().verdict(max(scores))


def paper_verdict(scores: Sequence[float]) -> str:
    """The rule of Zuo et al. (2022) for a model's scores.

    They print plain rounding, but only rounding up to the next half reproduces their table.
    """
    return Cutoffs().verdict(math.ceil(max(scores) * 2) / 2)


def reason_for(verdict: str) -> str | None:
    """The reason that goes with a verdict reached from scores alone."""
    return UNRELATED if verdict == UNSUPPORTED else None
