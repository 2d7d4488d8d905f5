"""A verifier's own cut-offs: fitting them, storing them, and turning scores into a verdict."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from ml.records import HIGHEST_SCORE, LOWEST_SCORE, SupportExample, SupportPrediction
from ml.verdicts import (
    NO_ABSTRACT,
    NO_CLAIM,
    SUPPORTED,
    UNCHECKED,
    UNSUPPORTED,
    Cutoffs,
    rated_verdict,
    reason_for,
)

DECISION_FILE = "decision.json"
# How far a few examples may pull a cut-off from where it was, in points of the scale.
PRIOR_WIDTH = 0.4
SPREADS = np.arange(0.1, 1.01, 0.05)

# A score for each passage of each example. It is never given a blank claim or passage.
Scorer = Callable[[Sequence[SupportExample]], Sequence[Sequence[float]]]


@dataclass(frozen=True)
class Boundary:
    """A logistic curve over an abstract's best score, which is at one half at `cutoff`."""

    cutoff: float
    spread: float = 0.4

    def chance_above(self, score: float) -> float:
        return 1 / (1 + math.exp((self.cutoff - score) / self.spread))

    def refit(self, scores: Sequence[float], above: Sequence[bool]) -> "Boundary":
        """The likeliest boundary for these examples, with this one as the prior."""
        cutoffs = np.arange(LOWEST_SCORE + 0.5, HIGHEST_SCORE - 0.25, 0.02)
        margins = np.where(above, 1, -1) * (np.array(scores) - cutoffs[:, None])
        costs = np.array([np.logaddexp(0, -margins / spread).sum(1) for spread in SPREADS])
        costs += ((cutoffs - self.cutoff) / PRIOR_WIDTH) ** 2 / 2
        costs += np.log(SPREADS / self.spread)[:, None] ** 2
        row, column = np.unravel_index(costs.argmin(), costs.shape)
        return Boundary(round(float(cutoffs[column]), 2), round(float(SPREADS[row]), 2))


@dataclass(frozen=True)
class Decision:
    """Regression pulls scores towards the middle, so a model cannot use people's cut-offs."""

    related: Boundary = Boundary(2.5)
    supported: Boundary = Boundary(3.8)

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        if folder is None:
            return cls()
        values = json.loads((folder / DECISION_FILE).read_text(encoding="utf-8"))
        return cls(**{name: Boundary(**boundary) for name, boundary in values.items()})

    def save(self, folder: Path) -> None:
        (folder / DECISION_FILE).write_text(json.dumps(asdict(self)) + "\n", encoding="utf-8")

    def refit(
        self, examples: Sequence[SupportExample], scores: Sequence[Sequence[float]]
    ) -> "Decision":
        """Fit to a model's scores. An example with no ratings is a wrong citation."""
        gold = [rated_verdict(example.scores or (LOWEST_SCORE,)) for example in examples]
        best = [max(own) for own in scores]
        related = self.related.refit(best, [verdict != UNSUPPORTED for verdict in gold])
        supported = self.supported.refit(best, [verdict == SUPPORTED for verdict in gold])
        return Decision(min(related, supported, key=lambda it: it.cutoff), supported)

    def predict(self, examples: Sequence[SupportExample], score: Scorer) -> list[SupportPrediction]:
        """Blank passages get the lowest score, and an example with no text is `unchecked`."""
        filled = [without_blanks(example) for example in examples]
        scored = iter(score([example for example in filled if example.passages]))
        predictions = []
        for example, kept in zip(examples, filled, strict=True):
            if kept.passages:
                own = iter(next(scored))
                scores = [next(own) if text.strip() else -math.inf for text in example.passages]
                predictions.append(self.decide(scores))
            else:
                reason = NO_ABSTRACT if example.claim.strip() else NO_CLAIM
                lowest = (LOWEST_SCORE,) * len(example.passages)
                predictions.append(SupportPrediction(lowest, UNCHECKED, reason, None, 0.0))
        return predictions

    def decide(self, raw_scores: Sequence[float]) -> SupportPrediction:
        scores = tuple(min(max(float(raw), LOWEST_SCORE), HIGHEST_SCORE) for raw in raw_scores)
        deciding = int(np.argmax(raw_scores))
        best = scores[deciding]
        verdict = Cutoffs(self.related.cutoff, self.supported.cutoff).verdict(best)
        related, supported = self.related.chance_above(best), self.supported.chance_above(best)
        chances = {SUPPORTED: supported, UNSUPPORTED: 1 - related}
        confidence = chances.get(verdict, max(related - supported, 0.0))
        reason, cutoff = reason_for(verdict), self.supported.cutoff
        return SupportPrediction(scores, verdict, reason, deciding, confidence, cutoff)


def without_blanks(example: SupportExample) -> SupportExample:
    """The passages that have text, with their scores; none at all if the claim is blank."""
    kept = [i for i, text in enumerate(example.passages) if text.strip() and example.claim.strip()]
    return replace(
        example,
        passages=tuple(example.passages[index] for index in kept),
        scores=tuple(example.scores[index] for index in kept) if example.scores else (),
    )
