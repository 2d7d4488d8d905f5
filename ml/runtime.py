"""What a model needs from its surroundings, and the contract that every model keeps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import torch

from ml import hub
from ml.prediction_cache import PredictionCache
from ml.progress import OnProgress
from ml.recipes import Recipe
from ml.records import ParaphrasedPair

ENCODER_FOLDER = "encoder"


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    encoders: Path | None
    on_progress: OnProgress
    # A folder that `Model.export` wrote, whose encoders stand in for the recipe's.
    exported: Path | None = None
    # The commit of each encoder from the hub, as a model's card has them.
    revisions: Mapping[str, str] = field(default_factory=dict)
    # Where a judge keeps what it has read, under the version of its encoders.
    readings: PredictionCache | None = None

    def locate(self, encoder: str) -> Path:
        return hub.locate(encoder, self.encoders, self.on_progress, self.revisions.get(encoder))


@dataclass(frozen=True)
class Lesson:
    """The data of one training run, and a folder that only runs of the same lesson share."""

    train: Sequence[Any]
    dev: Sequence[Any]
    data_dir: Path
    checkpoints: Path
    unlabelled: Sequence[ParaphrasedPair] = ()
    # The wordings of held-out claims, which the data of no stage may contain.
    withheld: frozenset[str] = frozenset()


class Model(Protocol):
    def __init__(self, recipe: Recipe, runtime: Runtime, saved: Path | None) -> None:
        """A model that is yet to be trained, or the one saved in a folder."""

    def fit(self, lesson: Lesson) -> dict[str, Any] | None:
        """Train. A model that learnt from the dev data too returns cross-validated figures."""

    def save(self, folder: Path) -> None: ...

    def freeze(self) -> None:
        """Give up the ability to train, for faster predictions."""

    def export(self, folder: Path) -> None:
        """Write the frozen encoders with 8-bit weights. The model is of no use afterwards."""

    def predict(self, examples: Sequence[Any]) -> list[Any]: ...
