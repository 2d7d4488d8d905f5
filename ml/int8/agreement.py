"""Whether 8-bit weights leave a model's verdicts as they were."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Self

from ml.records import EvidencePrediction, LabelPrediction, Prediction, SpanPrediction

MAX_CHANGED_SHARE = 0.02


@dataclass(frozen=True)
class Agreement:
    """Of so many verdicts on held-out data, how many changed. None at all if it was not tried."""

    verdicts: int = 0
    changed: int = 0
    # Why the model could not be exported.
    obstacle: str = ""
    # It learnt from what its encoders give with 8-bit weights, so there is nothing to compare.
    is_native: bool = field(default=False, repr=False)

    @classmethod
    def between(cls, full: Sequence[Prediction], int8: Sequence[Prediction]) -> Self:
        pairs = list(zip(_verdicts(full), _verdicts(int8), strict=True))
        return cls(len(pairs), sum(before != after for before, after in pairs))

    @property
    def allows_int8(self) -> bool:
        return self.is_native or self.changed < MAX_CHANGED_SHARE * self.verdicts

    def __str__(self) -> str:
        if self.is_native:
            return "8-bit weights, which it was trained with."
        if self.obstacle or not self.verdicts:
            return f"Full precision. {self.obstacle or '8-bit weights were not tried.'}"
        changed = f"changed {self.changed} of {self.verdicts} held-out verdicts"
        if self.allows_int8:
            return f"8-bit weights, which {changed}."
        return f"Full precision, since 8-bit weights {changed}."


def _verdicts(predictions: Sequence[Prediction]) -> list[Hashable]:
    verdicts: list[Hashable] = []
    for found in predictions:
        if isinstance(found, EvidencePrediction):
            verdicts += found.labels
        elif isinstance(found, SpanPrediction):
            verdicts.append(found.spans)
        else:
            verdicts.append(found.label if isinstance(found, LabelPrediction) else found.verdict)
    return verdicts
