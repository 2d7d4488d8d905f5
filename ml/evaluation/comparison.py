"""Two models on the same examples: which is better, and whether that could be chance."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ml.errors import ModelError
from ml.evaluation.judge import is_right, outcome_of
from ml.evaluation.labels import Counts, outcomes_of, scored_labels
from ml.evaluation.metrics import HEADLINES, higher_is_better
from ml.evaluation.spans import span_counts
from ml.records import JUDGE, SPANS, STANCE, SUPPORT, EvidencePrediction
from ml.verdicts import SUPPORTED
from ml.voting import majority_label

ROUNDS = 2000
ROUNDS_AT_ONCE = 100
SIGNIFICANCE = 0.05
TOLERANCE = 1e-9

# Each headline figure is a ratio of two sums, or the mean of one such ratio for each label.
# So these are `[example or paper, label, numerator or denominator]`.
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
    # How many independent groups the examples fall into.
    papers: int = 0

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def compare(
    task: str,
    examples: Sequence[Any],
    a: Sequence[Any],
    b: Sequence[Any],
    papers: Sequence[Hashable] | None = None,
) -> Comparison:
    """Compare two models' predictions, with a fixed seed.

    `papers` names each example's paper. Claims about one paper tend to go right or wrong together,
    so they are resampled together.
    """
    if not examples:
        raise ModelError("There are no held-out examples to compare on. Collect more answers.")
    return _compared(
        HEADLINES[task],
        _terms(task, examples, a),
        _terms(task, examples, b),
        papers or range(len(examples)),
        is_gain=higher_is_better(task),
        differing=[
            index
            for index, (first, second) in enumerate(zip(a, b, strict=True))
            if _answer(task, first) != _answer(task, second)
        ],
    )


def compare_false_passes(
    examples: Sequence[Any], a: Sequence[Any], b: Sequence[Any], papers: Sequence[Hashable]
) -> Comparison | None:
    """Of the claims that people did not find supported, the share that each judge passes."""
    false = [index for index, example in enumerate(examples) if example.outcome != SUPPORTED]
    if not false:
        return None
    first, second = (
        np.array([[(own[index].verdict == SUPPORTED, 1)] for index in false], dtype=np.float64)
        for own in (a, b)
    )
    return _compared(
        "false_supported",
        first,
        second,
        [papers[index] for index in false],
        is_gain=False,
        differing=[false[at] for at in np.flatnonzero(first[:, 0, 0] != second[:, 0, 0])],
    )


def _compared(
    metric: str,
    a: Terms,
    b: Terms,
    papers: Sequence[Hashable],
    *,
    is_gain: bool,
    differing: list[int],
) -> Comparison:
    a, b = _by_paper(a, papers), _by_paper(b, papers)
    first, second = _estimate(a), _estimate(b)
    lead = (first.value - second.value) * (1 if is_gain else -1)
    p_value = _randomization_test(a, b)
    return Comparison(
        metric=metric,
        higher_is_better=is_gain,
        examples=len(papers),
        a=first,
        b=second,
        p_value=p_value,
        significant=p_value < SIGNIFICANCE,
        better=None if abs(lead) < TOLERANCE else "a" if lead > 0 else "b",
        differing=differing,
        papers=len(a),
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


def _by_paper(terms: Terms, papers: Sequence[Hashable]) -> Terms:
    numbers = {paper: number for number, paper in enumerate(dict.fromkeys(papers))}
    sums = np.zeros((len(numbers), *terms.shape[1:]))
    np.add.at(sums, [numbers[paper] for paper in papers], terms)
    return sums


def _ratio(sums: Terms) -> Terms:
    """The figure, from terms that are summed over the papers. Any axes before those are kept."""
    ratios: Terms = np.mean(sums[..., 0] / np.maximum(sums[..., 1], 1), axis=-1)
    return ratios


def _in_rounds(figures: Callable[[np.random.Generator], Terms]) -> Terms:
    draw = np.random.default_rng(0)
    return np.concatenate([figures(draw) for _ in range(ROUNDS // ROUNDS_AT_ONCE)])


def _estimate(terms: Terms) -> Estimate:
    shape = len(terms), ROUNDS_AT_ONCE
    samples = _in_rounds(lambda draw: _ratio(draw.choice(terms, shape).sum(axis=0)))
    low, high = np.quantile(samples, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2])
    return Estimate(float(_ratio(terms.sum(axis=0))), float(low), float(high))


def _randomization_test(a: Terms, b: Terms) -> float:
    """How often swapping the two models' answers at random gives a gap as wide as the real one."""
    sum_a, sum_b, changes = a.sum(axis=0), b.sum(axis=0), (b - a)[(a != b).any(axis=(1, 2))]
    observed = abs(_ratio(sum_a) - _ratio(sum_b))

    def are_as_wide(swaps: NDArray[np.bool_]) -> Terms:
        moved = np.tensordot(swaps, changes, axes=1)
        gaps = np.abs(_ratio(sum_a + moved) - _ratio(sum_b - moved))
        return (gaps >= observed - TOLERANCE).astype(np.float64)

    # With few papers to swap, the luck of the draw could decide. So every way is tried.
    if 2 ** len(changes) <= ROUNDS:
        every_way = np.array([*product((False, True), repeat=len(changes))])
        return float(are_as_wide(every_way).mean())
    shape = ROUNDS_AT_ONCE, len(changes)
    as_wide = _in_rounds(lambda draw: are_as_wide(draw.random(shape) < 0.5)).sum()
    return float(as_wide + 1) / (ROUNDS + 1)
