"""A verifier for few ratings: ridge regression over frozen cross-encoders. The starter is one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from ml.batching import map_in_batches
from ml.checkpoints import load_checkpoint, save_checkpoint
from ml.devices import mixed_precision
from ml.errors import ModelError
from ml.evaluation.support import measure_support, rejection_rate, wrong_citations
from ml.network import WEIGHTS_FILE
from ml.progress import Progress
from ml.recipes import Recipe
from ml.records import SupportExample, SupportPrediction
from ml.runtime import Lesson, Runtime
from ml.support.decision import Decision
from ml.support.features import Reader, surface_features
from ml.support.pairs import by_example, pair_length, text_pairs
from ml.support.ridge import fit_ridge

CLAIMS_PER_CHECKPOINT = 16
# A feature counts for at most this many standard deviations, however odd the text.
MAX_DEVIATIONS = 5
# The constant feature is large, so that the penalty barely touches the intercept.
INTERCEPT = 3.0


class Ensemble:
    def __init__(self, recipe: Recipe, runtime: Runtime, saved: Path | None) -> None:
        self.recipe = recipe
        self.runtime = runtime
        self.readers = [
            Reader(runtime.locate(name), recipe, runtime.device) for name in recipe.encoders
        ]
        self.head = load_file(saved / WEIGHTS_FILE) if saved else {}
        self.decision = Decision.load(saved)

    def fit(self, lesson: Lesson) -> dict[str, Any] | None:
        """Fit the head or, if there is one already, a correction to it."""
        rated = [*lesson.train, *lesson.dev]
        wrong = wrong_citations(rated)
        features = self._read_with_checkpoints([*rated, *wrong], lesson.checkpoints)
        taught = rated if self.recipe.learns_from_dev else lesson.train
        gold = torch.tensor([score for example in taught for score in example.scores])
        self.head = self.head or self._new_head(features[: len(gold)])
        rows = self._standardise(features)
        before = rows[: len(gold)] @ self.head["weights"]
        sizes = [len(example.passages) for example in taught]
        fit = fit_ridge(rows[: len(gold)], gold - before, sizes)
        self.head["weights"] = self.head["weights"] + fit.weights

        unseen = torch.cat([before + fit.held_out, rows[len(gold) :] @ self.head["weights"]])
        scores = by_example(unseen.tolist(), [*rated, *wrong])
        self.decision = self.decision.refit([*rated, *wrong], scores)
        predictions = [self.decision.decide(own) for own in scores]
        dev = measure_support(lesson.dev, predictions[len(lesson.train) : len(rated)])
        dev["wrong_citations_rejected"] = rejection_rate(predictions[len(rated) :])
        dev["cross_validated"] = measure_support(taught, predictions[: len(taught)])
        loss = dev["cross_validated"]["mse"]
        self.runtime.on_progress(Progress("train", 1, 1, 1, loss, dev, "Fitted the head"))
        return dev if self.recipe.learns_from_dev else None

    def save(self, folder: Path) -> None:
        save_file(self.head, folder / WEIGHTS_FILE)
        self.decision.save(folder)

    def freeze(self) -> None:
        """The encoders are frozen from the start."""

    def predict(self, examples: Sequence[SupportExample]) -> list[SupportPrediction]:
        return self.decision.predict(examples, self._score)

    def _score(self, examples: Sequence[SupportExample]) -> list[list[float]]:
        if not examples:
            return []
        scores = self._standardise(self._read(examples)) @ self.head["weights"]
        return by_example(scores.tolist(), examples)

    def _read(self, examples: Sequence[SupportExample]) -> Tensor:
        """One row a pair: each reader's vectors, then all the scalar features."""
        pairs = text_pairs(examples)
        vectors, scalars = [], [torch.cat([surface_features(example) for example in examples])]
        for reader in self.readers:
            rows = torch.stack(map_in_batches(reader.read, pairs, pair_length))
            vectors.append(rows[:, : reader.vector_size])
            scalars.append(rows[:, reader.vector_size :])
        return torch.cat([*vectors, *scalars], 1)

    def _read_with_checkpoints(self, examples: list[SupportExample], checkpoints: Path) -> Tensor:
        parts = []
        for start in range(0, len(examples), CLAIMS_PER_CHECKPOINT):
            chunk = examples[start : start + CLAIMS_PER_CHECKPOINT]
            file = checkpoints / f"read-{start}.pt"
            if not (state := load_checkpoint(file)):
                with mixed_precision(self.runtime.device):
                    state = {"features": self._read(chunk)}
                save_checkpoint(file, state)
            parts.append(state["features"])
            self.runtime.on_progress(Progress("read", start + len(chunk), len(examples)))
        return torch.cat(parts)

    def _new_head(self, features: Tensor) -> dict[str, Tensor]:
        # Each block of features gets the same say, however many columns it has.
        blocks = [reader.vector_size for reader in self.readers]
        blocks.append(features.shape[1] - sum(blocks))
        return {
            "mean": features.mean(0),
            "deviation": features.std(0, correction=0).clamp(min=1e-3),
            "share": torch.cat([torch.full((size,), size**-0.5) for size in blocks]),
            "weights": torch.zeros(features.shape[1] + 1),
        }

    def _standardise(self, features: Tensor) -> Tensor:
        if features.shape[1] != len(self.head["mean"]):
            raise ModelError(
                f"The model does not fit the encoders {', '.join(self.recipe.encoders)}. "
                "Use the encoders that it was trained with."
            )
        deviations = (features - self.head["mean"]) / self.head["deviation"]
        rows = deviations.clamp(-MAX_DEVIATIONS, MAX_DEVIATIONS) * self.head["share"]
        return torch.nn.functional.pad(rows, (0, 1), value=INTERCEPT)
