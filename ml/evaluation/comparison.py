"""Two models on the same examples: which is better, and whether that could be chance."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ml.errors import ModelError
from ml.evaluation.judge import is_right, outcome_of
from ml.evaluation.labels import Counts, outcomes_of, scored_labels
from ml.evaluation.metrics import HEADLINES, higher_is_better
from ml.evaluation.spans import span_counts
from ml.records import JUDGE, SPANS, STANCE, SUPPORT, EvidencePrediction
from ml.voting import majority_label

ROUNDS = 2000
SIGNIFICANCE = 0.05
TOLERANCE = 1e-9

# Each headline figure is a ratio of two sums, or the mean of one such ratio for each label.
# So these are `[example, label, numerator or denominator]`.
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
    # The examples on which the two give different spans, verdicts or labels.
    differing: list[int]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def compare(task: str, examples: Sequence[Any], a: Sequence[Any], b: Sequence[Any]) -> Comparison:
    """Compare two models' predictions. Whole examples are resampled, with a fixed seed."""
    if not examples:
        raise ModelError("There are no held-out examples to compare on. Collect more answers.")
    terms_a, terms_b = _terms(task, examples, a), _terms(task, examples, b)
    lead = (_ratio(terms_a) - _ratio(terms_b)) * (1 if higher_is_better(task) else -1)
    p_value = _randomization_test(terms_a, terms_b)
    return Comparison(
        metric=HEADLINES[task],
        higher_is_better=higher_is_better(task),
        examples=len(examples),
        a=_estimate(terms_a),
        b=_estimate(terms_b),
        p_value=p_value,
        significant=p_value < SIGNIFICANCE,
        better=None if abs(lead) < TOLERANCE else "a" if lead > 0 else "b",
        differing=[
            index
            for index, (first, second) in enumerate(zip(a, b, strict=True))
            if _answer(task, first) != _answer(task, second)
        ],
    )


def _answer(task: str, prediction: Any) -> object:
    if isinstance(prediction, EvidencePrediction):
        return majority_label(prediction.labels) if task == STANCE else prediction.labels
    return getattr(
        prediction, {SPANS: "spans", SUPPORT: "verdict", JUDGE: "verdict"}.get(task, "label")
    )


def _terms(task: str, examples: Sequence[Any], predictions: Sequence[Any]) -> Terms:
    both = zip(examples, predictions, strict=True)
    return np.array([_terms_of(task, *pair) for pair in both], dtype=np.float64)


def _terms_of(task: str, example: Any, prediction: Any) -> list[tuple[float, float]]:
    if task == SUPPORT:
        errors = np.subtract(example.scores, prediction.scores)
        return [(float(errors @ errors), len(errors))]
    if task == JUDGE:
        return [(is_right(example.outcome, outcome_of(prediction)), 1)]
    if task == SPANS:
        counts = [span_counts(example, prediction)]
    else:
        outcomes = outcomes_of(task, example, prediction)
        counts = [Counts.of(label, outcomes) for label in scored_labels(task)]
    return [(2 * right, predicted + gold) for right, predicted, gold in counts]


def _ratio(terms: Terms) -> float:
    numerators, denominators = terms.sum(axis=0).T
    return float(np.mean(numerators / np.maximum(denominators, 1)))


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
        swap = draw.random((len(a), 1, 1)) < 0.5
        gap = abs(_ratio(np.where(swap, b, a)) - _ratio(np.where(swap, a, b)))
        as_wide += gap >= observed - TOLERANCE
    return (as_wide + 1) / (ROUNDS + 1)
