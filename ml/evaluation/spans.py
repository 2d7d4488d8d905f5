"""Precision, recall and F1 of claim spans, counted as in CoNLL-2003."""

from collections.abc import Iterable, Sequence
from typing import Any

from ml.records import Span, SpanExample, SpanPrediction


def measure_spans(
    examples: Sequence[SpanExample], predictions: Sequence[SpanPrediction]
) -> dict[str, Any]:
    figures: dict[str, Any] = {"examples": len(examples)}
    for name, relaxed in (("strict", False), ("relaxed", True)):
        rows = [
            span_counts(example, prediction, relaxed=relaxed)
            for example, prediction in zip(examples, predictions, strict=True)
        ]
        right, predicted, gold = (sum(row[column] for row in rows) for column in range(3))
        figures[f"{name}_precision"] = right / max(predicted, 1)
        figures[f"{name}_recall"] = right / max(gold, 1)
        figures[f"{name}_f1"] = 2 * right / max(predicted + gold, 1)
    return figures


def span_counts(
    example: SpanExample, prediction: SpanPrediction, *, relaxed: bool = False
) -> tuple[int, int, int]:
    """How many spans are right, predicted and gold. Relaxed ignores surrounding punctuation."""

    def comparable(spans: Iterable[Span]) -> set[Span]:
        return {_trim(example.text, span) if relaxed else (span[0], span[1]) for span in spans}

    right = comparable(prediction.spans) & comparable(example.spans)
    return len(right), len(prediction.spans), len(example.spans)


def _trim(text: str, span: Span) -> Span:
    kept = [index for index in range(span[0], min(span[1], len(text))) if text[index].isalnum()]
    return (kept[0], kept[-1] + 1) if kept else (span[0], span[1])
