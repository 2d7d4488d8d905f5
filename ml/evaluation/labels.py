"""The figures for the classifiers."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from ml.records import (
    CHECKWORTHY,
    CHECKWORTHY_THRESHOLD,
    LABELS,
    NO,
    NOT_ENOUGH_INFO,
    STANCE,
    YES,
    SentenceExample,
)
from ml.voting import DISPUTED_LABEL, four_way_label, majority_label

# People's label and the model's.
Outcome = tuple[str | None, str]


class Counts(NamedTuple):
    right: int
    predicted: int
    gold: int

    @classmethod
    def of(cls, label: str, outcomes: Sequence[Outcome]) -> "Counts":
        return cls(
            outcomes.count((label, label)),
            sum(found == label for _, found in outcomes),
            sum(gold == label for gold, _ in outcomes),
        )

    @property
    def precision(self) -> float:
        return self.right / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.predicted + self.gold, 1)


def scored_labels(task: str) -> tuple[str, ...]:
    """The labels whose mean F1 is the task's headline figure."""
    return (YES,) if YES in LABELS[task] else LABELS[task]


def outcomes_of(task: str, example: Any, prediction: Any) -> list[Outcome]:
    """What is scored of one example. For stance that is the claim, unless people dispute it."""
    if isinstance(example, SentenceExample):
        return [(example.label, prediction.label)]
    if task != STANCE:
        return list(zip(example.labels, prediction.labels, strict=True))
    gold = four_way_label(example.labels)
    return [] if gold == DISPUTED_LABEL else [(gold, majority_label(prediction.labels))]


def measure_labels(
    task: str, examples: Sequence[Any], predictions: Sequence[Any]
) -> dict[str, Any]:
    both = list(zip(examples, predictions, strict=True))
    outcomes = [outcome for pair in both for outcome in outcomes_of(task, *pair)]
    labels = LABELS[task]
    figures: dict[str, Any] = {"examples": len(examples)}
    figures |= measure_outcomes(outcomes, scored_labels(task))
    if task == CHECKWORTHY:
        strict = [
            (example.label, YES if found.chances[YES] > CHECKWORTHY_THRESHOLD else NO)
            for example, found in both
        ]
        at_threshold = measure_outcomes(strict, (YES,))
        figures |= {f"{name}_at_threshold": value for name, value in at_threshold.items()}
    if task == STANCE:
        passages = [
            outcome
            for example, found in both
            for outcome in zip(example.labels, found.labels, strict=True)
        ]
        decisive = [label for label in labels if label != NOT_ENOUGH_INFO]
        figures["macro_f1_without_nei"] = measure_outcomes(outcomes, decisive)["macro_f1"]
        figures["passage_macro_f1"] = measure_outcomes(passages, labels)["macro_f1"]
    figures["confusion"] = {
        gold: {found: outcomes.count((gold, found)) for found in labels} for gold in labels
    }
    return figures


def measure_outcomes(outcomes: Sequence[Outcome], labels: Sequence[str]) -> dict[str, float]:
    """Precision, recall and F1 of one label, or their `macro_` means over several."""
    counts = [Counts.of(label, outcomes) for label in labels]
    prefix = "macro_" if len(labels) > 1 else ""
    return {
        f"{prefix}{name}": fmean(getattr(own, name) for own in counts)
        for name in ("precision", "recall", "f1")
    }
