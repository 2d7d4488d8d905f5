"""Measuring a model, and telling whether one is better than another."""

from ml.datasets.mismatched import wrong_citations
from ml.evaluation.comparison import Comparison, Estimate, compare
from ml.evaluation.metrics import HEADLINES, evaluate, higher_is_better, measure
from ml.evaluation.support import read_score_file, rejection_rate

__all__ = [
    "HEADLINES",
    "Comparison",
    "Estimate",
    "compare",
    "evaluate",
    "higher_is_better",
    "measure",
    "read_score_file",
    "rejection_rate",
    "wrong_citations",
]
