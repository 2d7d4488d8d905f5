"""Training and serving one miniature, by the functions that real runs and checks use."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean

import torch

from ml import records
from ml.devices import training_in
from ml.loading import load_model
from ml.progress import Progress
from ml.rehearsal.miniatures import Miniature
from ml.training import train
from ml.verdicts import SUPPORTED


class InterruptedRunError(Exception):
    pass


@dataclass
class Run:
    miniature: Miniature
    device: str
    precision: torch.dtype
    encoders: Path
    folder: Path
    # What the latest call of `train` reported.
    reports: list[Progress] = field(default_factory=list)

    def train(self, *, interrupt: bool = False) -> None:
        """Train from the last checkpoint to the end or, with `interrupt`, to the next one."""

        def note(progress: Progress) -> None:
            self.reports.append(progress)
            if interrupt and (progress.dev or progress.stage == "read"):
                raise InterruptedRunError

        self.reports = []
        with training_in(self.precision), suppress(InterruptedRunError):
            train(
                self.miniature.recipe,
                self.miniature.examples,
                self.miniature.examples[:2],
                self.folder / "model",
                data_dir=self.folder,
                checkpoints=self.folder / "checkpoints",
                on_progress=note,
                device=self.device,
                encoders=self.encoders,
                unlabelled=self.miniature.unlabelled,
            )

    @property
    def has_checkpoint(self) -> bool:
        return any(self.folder.glob("checkpoints/*/*.pt"))

    @property
    def losses(self) -> list[float]:
        """One for each epoch."""
        return [it.loss for it in self.reports if it.dev and it.loss is not None]

    @cached_property
    def predictions(self) -> list[float]:
        return self.serve(self.device)

    def serve(self, device: str) -> list[float]:
        """The saved model's predictions for its lesson, as numbers from 0 to 1."""
        model = load_model(self.folder / "model", device=device, encoders=self.encoders)
        examples = self.miniature.examples
        found = zip(examples, model.predict(examples), strict=True)
        return [number for example, it in found for number in _numbers(example, it)]


def gap(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """The mean, so that one close call that goes the other way is not taken for a fault."""
    return fmean(abs(one - other) for one, other in zip(ours, theirs, strict=True))


def _numbers(example: records.Example, found: records.Prediction) -> list[float]:
    match found:
        case records.SpanPrediction():
            places = range(len(records.text_of(example)))
            inside = (any(start <= at < end for start, end in found.spans) for at in places)
            return [fmean(inside), found.confidence]
        case records.SupportPrediction():
            scale = records.HIGHEST_SCORE - records.LOWEST_SCORE
            return [(score - records.LOWEST_SCORE) / scale for score in found.scores]
        case records.EvidencePrediction():
            return [chance for it in found.passages for chance in it.chances.values()]
        case records.LabelPrediction():
            return list(found.chances.values())
        case records.JudgePrediction():
            return [found.verdict == SUPPORTED, found.confidence]
