"""Two models on the same examples: which is better, and whether that could be chance."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ml.errors import ModelError
from ml.evaluation.metrics import HEADLINES
from ml.evaluation.spans import span_counts
from ml.records import SPANS

ROUNDS = 2000
SIGNIFICANCE = 0.05
TOLERANCE = 1e-9

# Both headline figures are a ratio of two sums, so each example is a numerator and a denominator.
Terms = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% bootstrap interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Comparison:
    metric: str
    higher_is_better: bool
    examples: int
    a: Estimate
    b: Estimate
    p_value: float
    significant: bool
    # By the figure alone, significant or not. None on a tie.
    better: Literal["a", "b"] | None
    # The examples on which the two give different spans, or different verdicts.
    differing: list[int]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def compare(task: str, examples: Sequence[Any], a: Sequence[Any], b: Sequence[Any]) -> Comparison:
    """Compare two models' predictions. Whole examples are resampled, with a fixed seed."""
    if not examples:
        raise ModelError("There are no held-out examples to compare on. Collect more answers.")
    terms_a, terms_b = _terms(task, examples, a), _terms(task, examples, b)
    higher_is_better = task == SPANS
    lead = (_ratio(terms_a) - _ratio(terms_b)) * (1 if higher_is_better else -1)
    p_value = _randomization_test(terms_a, terms_b)
    answer = "spans" if task == SPANS else "verdict"
    return Comparison(
        metric=HEADLINES[task],
        higher_is_better=higher_is_better,
        examples=len(examples),
        a=_estimate(terms_a),
        b=_estimate(terms_b),
        p_value=p_value,
        significant=p_value < SIGNIFICANCE,
        better=None if abs(lead) < TOLERANCE else "a" if lead > 0 else "b",
        differing=[
            index
            for index, (first, second) in enumerate(zip(a, b, strict=True))
            if getattr(first, answer) != getattr(second, answer)
        ],
    )


def _terms(task: str, examples: Sequence[Any], predictions: Sequence[Any]) -> Terms:
    rows: list[tuple[float, float]] = []
    for example, prediction in zip(examples, predictions, strict=True):
        if task == SPANS:
            right, predicted, gold = span_counts(example, prediction)
            rows.append((2 * right, predicted + gold))
        else:
            errors = np.subtract(example.scores, prediction.scores)
            rows.append((float(errors @ errors), len(errors)))
    return np.array(rows, dtype=np.float64)


def _ratio(terms: Terms) -> float:
    numerator, denominator = terms.sum(axis=0)
    return float(numerator / max(denominator, 1))


def _estimate(terms: Terms) -> Estimate:
    draw = np.random.default_rng(0)
    samples = [_ratio(draw.choice(terms, len(terms))) for _ in range(ROUNDS)]
    low, high = np.quantile(samples, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2])
    return Estimate(_ratio(terms), float(low), float(high))


def _randomization_test(a: Terms, b: Terms) -> float:
    """How often swapping the two models' answers at random gives a gap as wide as the real one."""
    draw = np.random.default_rng(0)
    observed = abs(_ratio(a) - _ratio(b))
    as_wide = 0
    for _ in range(ROUNDS):
        swap = draw.random((len(a), 1)) < 0.5
        gap = abs(_ratio(np.where(swap, b, a)) - _ratio(np.where(swap, a, b)))
        as_wide += gap >= observed - TOLERANCE
    return (as_wide + 1) / (ROUNDS + 1)
