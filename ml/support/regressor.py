"""The verifier of Zuo et al. (2022): a transformer fine-tuned to score pairs from 1 to 5."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ml.batching import map_in_batches
from ml.datasets.mismatched import wrong_citations
from ml.datasets.similarity import Pair, stage_pairs
from ml.evaluation.support import measure_support
from ml.loop import Loop, Stage
from ml.network import Network
from ml.pairs import by_example, pair_length, text_pairs
from ml.progress import Progress
from ml.recipes import Recipe
from ml.records import SupportExample, SupportPrediction
from ml.runtime import Lesson, Runtime
from ml.support.decision import Decision

TYPICAL_SCORE = 2.5
MAX_CLAIMS_FOR_CUTOFFS = 300


class Regressor(Network):
    def __init__(self, recipe: Recipe, runtime: Runtime, saved: Path | None) -> None:
        super().__init__(recipe, runtime, saved)
        self.head = nn.Linear(self.encoder.config.hidden_size, 1)
        self.decision = Decision.load(saved)
        self.restore(saved)

    def fit(self, lesson: Lesson) -> None:
        for stage in self.recipe.stages:
            pairs = stage_pairs(stage, lesson.data_dir, self.recipe.medical_file)
            self._train(stage, self.recipe.stage_epochs, pairs, lesson)
        rated = [
            Pair(example.claim, passage, score)
            for example in lesson.train
            for passage, score in zip(example.passages, example.scores, strict=True)
        ]

        def measure() -> dict[str, Any]:
            return measure_support(lesson.dev, self.predict(lesson.dev))

        self._train("train", self.recipe.epochs, rated, lesson, measure)
        self._fit_cutoffs([*lesson.train, *lesson.dev])

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.decision.save(folder)

    def predict(self, examples: Sequence[SupportExample]) -> list[SupportPrediction]:
        return self.decision.predict(examples, self._score)

    def _train(
        self,
        name: str,
        epochs: int,
        pairs: list[Pair],
        lesson: Lesson,
        measure: Callable[[], dict[str, Any]] | None = None,
    ) -> None:
        stage = Stage(name, epochs, lambda _: pairs, pair_length, self._loss, measure)
        Loop(self, self.recipe, self.runtime, stage, lesson.checkpoints).run()

    def _fit_cutoffs(self, rated: list[SupportExample]) -> None:
        self.runtime.on_progress(Progress("cutoffs", message="Fitting the verdict's cut-offs"))
        draw = random.Random(self.recipe.seed)
        sample = draw.sample(rated, min(len(rated), MAX_CLAIMS_FOR_CUTOFFS))
        examples = [*sample, *wrong_citations(sample)]
        self.decision = self.decision.refit(examples, self._score(examples))

    @torch.no_grad()
    def _score(self, examples: Sequence[SupportExample]) -> list[list[float]]:
        scores: list[float] = map_in_batches(
            lambda batch: self._forward(batch).tolist(), text_pairs(examples), pair_length
        )
        return by_example(scores, examples)

    def _loss(self, batch: Sequence[Pair]) -> Tensor:
        gold = torch.tensor([pair.score for pair in batch], device=self.runtime.device)
        return nn.functional.mse_loss(self._forward(batch), gold)

    def _forward(self, batch: Sequence[Sequence[Any]]) -> Tensor:
        inputs = self.tokenized(batch)
        tokens = self.encoder(**inputs).last_hidden_state
        # The mean works for every encoder, wherever it keeps its summary token, or if it has none.
        mask = inputs.attention_mask[:, :, None]
        scores: Tensor = self.head((tokens * mask).sum(1) / mask.sum(1))
        return scores.squeeze(1).float() + TYPICAL_SCORE
