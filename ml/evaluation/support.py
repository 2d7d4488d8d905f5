"""The figures for a verifier: its scores, its verdicts, and the wrong-citation test."""

import statistics
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from ml.datasets.formats import parse_scores, read_lines
from ml.errors import ModelError
from ml.judging.records import Judgement
from ml.records import SupportExample, SupportPrediction
from ml.verdicts import UNSUPPORTED, VERDICTS, paper_verdict, rated_verdict, reason_for


def measure_support(
    examples: Sequence[SupportExample], predictions: Sequence[SupportPrediction]
) -> dict[str, Any]:
    """Verdict figures are for the model's own verdicts and, as `paper_*`, for the paper's rule."""
    rated = [pair for pair in zip(examples, predictions, strict=True) if pair[0].scores]
    by_scores = [rated_verdict(example.scores) for example, _ in rated]
    gold = [example.verdict or rated_verdict(example.scores) for example, _ in rated]
    verdicts = [found.verdict for _, found in rated]
    by_paper = measure_verdicts(gold, [paper_verdict(found.scores) for _, found in rated])
    figures = {
        "examples": len(rated),
        **measure_scores(
            [score for example, _ in rated for score in example.scores],
            [score for _, found in rated for score in found.scores],
        ),
        **measure_verdicts(gold, verdicts),
        **{f"paper_{name}": value for name, value in by_paper.items()},
    }
    if gold != by_scores:
        figures["accuracy_by_pair_scores"] = measure_verdicts(by_scores, verdicts)["accuracy"]
    return figures


def measure_scores(gold: Sequence[float], predicted: Sequence[float]) -> dict[str, Any]:
    errors = [(right - found) ** 2 for right, found in zip(gold, predicted, strict=True)]
    try:
        pearson = statistics.correlation(gold, predicted)
    except statistics.StatisticsError:
        pearson = None  # Undefined when either side is constant.
    return {"pairs": len(gold), "mse": sum(errors) / max(len(errors), 1), "pearson": pearson}


def measure_verdicts(gold: Sequence[str], predicted: Sequence[str]) -> dict[str, Any]:
    """Accuracy, class-weighted precision, recall and F1, and `confusion[gold][predicted]`."""
    pairs = list(zip(gold, predicted, strict=True))
    confusion = {
        right: {found: pairs.count((right, found)) for found in VERDICTS} for right in VERDICTS
    }
    precision = recall = f1 = 0.0
    for verdict in VERDICTS:
        hits, actual = confusion[verdict][verdict], gold.count(verdict)
        if hits:
            weight, claimed = actual / len(gold), predicted.count(verdict)
            precision += weight * hits / claimed
            recall += weight * hits / actual
            f1 += weight * 2 * hits / (actual + claimed)
    return {
        "accuracy": sum(right == found for right, found in pairs) / max(len(pairs), 1),
        "weighted_precision": precision,
        "weighted_recall": recall,
        "weighted_f1": f1,
        "confusion": confusion,
    }


def rejection_rate(predictions: Sequence[SupportPrediction | Judgement]) -> float | None:
    """The share of wrong citations that came out `unsupported`; None if there were none."""
    if not predictions:
        return None
    return sum(found.verdict == UNSUPPORTED for found in predictions) / len(predictions)


def read_score_file(path: Path, examples: Sequence[SupportExample]) -> list[SupportPrediction]:
    """Predictions from another system's scores, one line a pair, judged by the paper's rule."""
    scores = list(parse_scores(read_lines(path)))
    expected = sum(len(example.passages) for example in examples)
    if len(scores) != expected:
        raise ModelError(
            f"{path} has {len(scores)} scores, but the data has {expected} pairs. "
            "Give one score for each pair, in order, or choose the split that it was made for."
        )
    remaining = iter(scores)
    predictions = []
    for example in examples:
        own = tuple(islice(remaining, len(example.passages)))
        verdict = paper_verdict(own)
        deciding = own.index(max(own))
        predictions.append(SupportPrediction(own, verdict, reason_for(verdict), deciding, 1.0))
    return predictions
