"""How far confidence can be trusted: accuracy against the share decided, and calibration."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

STEPS = 10
BINS = 5


class Decided(NamedTuple):
    confidence: float
    is_right: bool


def coverage(decisions: Sequence[Decided]) -> list[dict[str, float]]:
    """For the surest tenth, two tenths and so on: their lowest confidence, and their accuracy."""
    # By confidence alone, so that a tie is not broken in favour of being right.
    ranked = sorted(decisions, key=lambda decision: -decision.confidence)
    points = []
    for step in range(1, STEPS + 1) if ranked else ():
        sure = ranked[: math.ceil(len(ranked) * step / STEPS)]
        accuracy = fmean(decision.is_right for decision in sure)
        points.append(
            {"share": step / STEPS, "threshold": sure[-1].confidence, "accuracy": accuracy}
        )
    return points


def calibration_error(decisions: Sequence[Decided]) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    gaps: dict[int, float] = defaultdict(float)
    for confidence, is_right in decisions:
        gaps[min(int(confidence * BINS), BINS - 1)] += confidence - is_right
    return sum(map(abs, gaps.values())) / max(len(decisions), 1)
