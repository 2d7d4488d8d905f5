from collections.abc import Callable, Sequence
from typing import Any

from ml.datasets.mismatched import wrong_citations
from ml.evaluation.judge import measure_judge, outcome_of
from ml.evaluation.labels import measure_labels
from ml.evaluation.spans import measure_spans
from ml.evaluation.support import measure_support, rejection_rate
from ml.records import CHECKWORTHY, JUDGE, SELECTION, SPANS, STANCE, STRENGTH, SUPPORT

# The one figure by which two models of a task are compared.
HEADLINES = {
    SPANS: "strict_f1",
    SUPPORT: "mse",
    CHECKWORTHY: "f1",
    SELECTION: "f1",
    STANCE: "macro_f1",
    STRENGTH: "macro_f1",
    JUDGE: "accuracy",
}


def higher_is_better(task: str) -> bool:
    return task != SUPPORT


def measure(task: str, examples: Sequence[Any], predictions: Sequence[Any]) -> dict[str, Any]:
    """Every figure for these predictions, as fractions, ready for JSON."""
    if task == SPANS:
        return measure_spans(examples, predictions)
    if task == SUPPORT:
        return measure_support(examples, predictions)
    if task == JUDGE:
        return measure_judge(examples, list(map(outcome_of, predictions)))
    return measure_labels(task, examples, predictions)


def evaluate(
    task: str, examples: Sequence[Any], predict: Callable[[Sequence[Any]], Sequence[Any]]
) -> dict[str, Any]:
    """`measure` a model's `predict`, adding the wrong-citation test for a verifier."""
    figures = measure(task, examples, predict(examples))
    if task == SUPPORT:
        figures["wrong_citations_rejected"] = rejection_rate(predict(wrong_citations(examples)))
    return figures
