"""From a classifier's logits to chances that can be believed, and to a label."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from ml.records import LabelPrediction

CALIBRATION_FILE = "calibration.json"
TEMPERATURES = [round(1.1**step, 3) for step in range(-7, 15)]
OFFSETS = [step / 4 for step in range(-2, 7)]
# With fewer dev rows than this, a fit would follow their noise.
MIN_ROWS = 100


@dataclass(frozen=True)
class Calibration:
    # The share of each label in the training data, in the order of the logits.
    priors: dict[str, float]
    temperature: float = 1.0
    # Added to the logits to choose the label, so that a rare class is not always outvoted.
    offsets: Sequence[float] = ()

    @classmethod
    def load(cls, folder: Path | None, labels: Sequence[str]) -> Self:
        if folder is None:
            return cls(dict.fromkeys(labels, 1 / len(labels)))
        return cls(**json.loads((folder / CALIBRATION_FILE).read_text(encoding="utf-8")))

    def save(self, folder: Path) -> None:
        (folder / CALIBRATION_FILE).write_text(json.dumps(asdict(self)) + "\n", encoding="utf-8")

    def predictions(self, logits: Tensor) -> list[LabelPrediction]:
        labels = list(self.priors)
        scaled = logits / self.temperature
        chosen = (scaled + torch.tensor(self.offsets or 0.0)).argmax(1).tolist()
        return [
            LabelPrediction(labels[index], dict(zip(labels, chances, strict=True)))
            for index, chances in zip(chosen, scaled.softmax(1).tolist(), strict=True)
        ]

    def with_priors(self, taught: Sequence[str | None]) -> Self:
        # Each label is counted once more, so that one that was never seen has no prior of zero.
        total = len(taught) + len(self.priors)
        return replace(self, priors={it: (taught.count(it) + 1) / total for it in self.priors})

    def with_temperature(self, logits: Tensor, gold: Tensor) -> Self:
        def loss(temperature: float) -> float:
            return float(torch.nn.functional.cross_entropy(logits / temperature, gold))

        return replace(self, temperature=min(TEMPERATURES, key=loss))

    def with_offsets(self, merit: Callable[[Self], float]) -> Self:
        """The offsets of most merit, with the last label's held at zero."""
        grid = product(OFFSETS, repeat=len(self.priors) - 1)
        nearest_first = sorted(grid, key=lambda offsets: sum(map(abs, offsets)))
        return max((replace(self, offsets=(*it, 0.0)) for it in nearest_first), key=merit)
