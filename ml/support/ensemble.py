"""A verifier for few ratings: ridge regression over frozen cross-encoders. The starter is one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from ml.batching import map_in_batches
from ml.checkpoints import load_checkpoint, save_checkpoint
from ml.datasets.mismatched import wrong_citations
from ml.devices import mixed_precision
from ml.errors import ModelError
from ml.evaluation.support import measure_support, rejection_rate
from ml.network import WEIGHTS_FILE
from ml.pairs import by_example, pair_length, text_pairs
from ml.progress import Progress
from ml.recipes import Recipe
from ml.records import LOWEST_SCORE, SupportExample, SupportPrediction
from ml.runtime import Lesson, Runtime
from ml.support.decision import Decision
from ml.support.features import Reader, surface_features
from ml.support.ridge import fit_ridge

CLAIMS_PER_CHECKPOINT = 16
# A feature counts for at most this many standard deviations, however odd the text.
MAX_DEVIATIONS = 5
# The constant feature is large, so that the penalty barely touches the intercept.
INTERCEPT = 3.0
# These two were chosen by cross-validation over the public train and dev claims.
CONTEXT_SHARE = 0.55
WRONG_CITATION_IMPORTANCE = 0.2


class Ensemble:
    def __init__(self, recipe: Recipe, runtime: Runtime, saved: Path | None) -> None:
        self.recipe = recipe
        self.runtime = runtime
        self.readers = [Reader(it, recipe, runtime) for it in range(len(recipe.encoders))]
        self.head = load_file(saved / WEIGHTS_FILE) if saved else {}
        self.decision = Decision.load(saved)

    def fit(self, lesson: Lesson) -> dict[str, Any] | None:
        """Fit the head or, if there is one already, a correction to it."""
        learns_from_dev = self.recipe.learns_from_dev
        rated = [*lesson.train, *lesson.dev] if learns_from_dev else list(lesson.train)
        wrong = wrong_citations(rated)
        examples = [*rated, *wrong]
        scores = self._fit_head(examples, self._read_with_checkpoints(examples, lesson.checkpoints))
        if not learns_from_dev:
            examples += lesson.dev
            scores += self._score(lesson.dev)
        self.decision = self.decision.refit(examples, scores)

        found = dict(zip(examples, map(self.decision.decide, scores), strict=True))
        dev = measure_support(lesson.dev, [found[example] for example in lesson.dev])
        dev["wrong_citations_rejected"] = rejection_rate([found[example] for example in wrong])
        dev["cross_validated"] = measure_support(rated, [found[example] for example in rated])
        loss = dev["cross_validated"]["mse"]
        self.runtime.on_progress(Progress("train", 1, 1, 1, loss, dev, "Fitted the head"))
        return dev if learns_from_dev else None

    def _fit_head(self, examples: list[SupportExample], features: Tensor) -> list[list[float]]:
        """Returns each example's scores by a head that never saw its claim."""
        claims = {example.claim: index for index, example in enumerate(examples)}
        labels = [
            (score, claims[example.claim], 1.0 if example.scores else WRONG_CITATION_IMPORTANCE)
            for example in examples
            for score in example.scores or [LOWEST_SCORE] * len(example.passages)
        ]
        gold, groups, importance = torch.tensor(labels).T
        self.head = self.head or self._new_head(features[importance == 1])
        rows = self._rows(features, examples)
        before = rows @ self.head["weights"]
        fit = fit_ridge(rows, gold - before, groups, importance)
        self.head["weights"] = self.head["weights"] + fit.weights
        return by_example((before + fit.held_out).tolist(), examples)

    def save(self, folder: Path) -> None:
        save_file(self.head, folder / WEIGHTS_FILE)
        self.decision.save(folder)

    def freeze(self) -> None:
        """The encoders are frozen from the start."""

    def export(self, folder: Path) -> None:
        for reader in self.readers:
            reader.export(folder)

    def predict(self, examples: Sequence[SupportExample]) -> list[SupportPrediction]:
        return self.decision.predict(examples, self._score)

    def _score(self, examples: Sequence[SupportExample]) -> list[list[float]]:
        if not examples:
            return []
        scores = self._rows(self._read(examples), examples) @ self.head["weights"]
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
            "weights": torch.zeros(2 * features.shape[1] + 1),
        }

    def _rows(self, features: Tensor, examples: Sequence[SupportExample]) -> Tensor:
        """Each pair's standardised features, then their mean over its abstract."""
        if features.shape[1] != len(self.head["mean"]):
            raise ModelError(
                f"The model does not fit the encoders {', '.join(self.recipe.encoders)}. "
                "Use the encoders that it was trained with."
            )
        deviations = (features - self.head["mean"]) / self.head["deviation"]
        rows = deviations.clamp(-MAX_DEVIATIONS, MAX_DEVIATIONS) * self.head["share"]
        abstracts = rows.split([len(example.passages) for example in examples])
        context = torch.cat([own.mean(0).expand_as(own) for own in abstracts]) * CONTEXT_SHARE
        return torch.cat([rows, context, torch.full((len(rows), 1), INTERCEPT)], 1)
