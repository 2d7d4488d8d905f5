"""Examples as the rows that a classifier reads: one for a sentence, one for each passage."""

from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from ml.records import (
    STANCE,
    EvidenceExample,
    EvidencePrediction,
    LabelPrediction,
    SentenceExample,
)

Classifiable = SentenceExample | EvidenceExample


class Row(NamedTuple):
    texts: tuple[str, ...]
    label: str | None

    def length(self) -> int:
        return sum(map(len, self.texts))


def in_reading_order(task: str, claim: str, passage: str) -> tuple[str, str]:
    """Entailment checkpoints expect the premise first, and rankers the query."""
    return (passage, claim) if task == STANCE else (claim, passage)


def rows_of(task: str, examples: Iterable[Classifiable]) -> list[Row]:
    rows = []
    for example in examples:
        if isinstance(example, SentenceExample):
            rows.append(Row((example.text,), example.label))
        else:
            rows += [
                Row(in_reading_order(task, example.claim, passage), label)
                for passage, label in zip_longest(example.passages, example.labels)
            ]
    return rows


def regroup(
    examples: Sequence[Classifiable], found: Iterable[LabelPrediction], priors: dict[str, float]
) -> list[LabelPrediction | EvidencePrediction]:
    """One prediction for each example, from one for each row."""
    remaining = iter(found)
    return [
        next(remaining)
        if isinstance(example, SentenceExample)
        else EvidencePrediction(tuple(islice(remaining, len(example.passages))), priors)
        for example in examples
    ]
