from collections.abc import Callable, Sequence
from typing import Any

from ml.evaluation.spans import measure_spans
from ml.evaluation.support import measure_support, rejection_rate, wrong_citations
from ml.records import SPANS, SUPPORT

# The one figure by which two models of a task are compared.
HEADLINES = {SPANS: "strict_f1", SUPPORT: "mse"}


def measure(task: str, examples: Sequence[Any], predictions: Sequence[Any]) -> dict[str, Any]:
    """Every figure for these predictions, as fractions, ready for JSON."""
    if task == SPANS:
        return measure_spans(examples, predictions)
    return measure_support(examples, predictions)


def evaluate(
    task: str, examples: Sequence[Any], predict: Callable[[Sequence[Any]], Sequence[Any]]
) -> dict[str, Any]:
    """`measure` a model's `predict`, adding the wrong-citation test for a verifier."""
    figures = measure(task, examples, predict(examples))
    if task == SUPPORT:
        figures["wrong_citations_rejected"] = rejection_rate(predict(wrong_citations(examples)))
    return figures
