"""One classifier for all four tasks: an encoder, mean pooling, dropout and a linear head."""

import random
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn

from ml import datasets
from ml.batching import map_in_batches
from ml.classifiers.calibration import MIN_ROWS, Calibration
from ml.classifiers.entailment import stance_columns
from ml.classifiers.rows import Classifiable, Row, in_reading_order, regroup, rows_of
from ml.classifiers.uda import annealed_loss, consistency_loss
from ml.evaluation import measure
from ml.loop import Loop, Stage
from ml.network import Network
from ml.pairs import pair_length
from ml.progress import Progress
from ml.recipes import Recipe
from ml.records import CHECKWORTHY, LABELS, STANCE, ParaphrasedPair, text_of, wording
from ml.runtime import Lesson, Runtime

DROPOUT = 0.1


class Classifier(Network):
    """A stance model on an entailment checkpoint keeps that checkpoint's head, and corrects it."""

    def __init__(self, recipe: Recipe, runtime: Runtime, saved: Path | None) -> None:
        super().__init__(recipe, runtime, saved)
        self.labels = LABELS[recipe.task]
        self.dropout = nn.Dropout(DROPOUT)
        self.head = nn.Linear(self.encoder.config.hidden_size, len(self.labels))
        if self.inherited:
            nn.init.zeros_(self.head.weight)
            nn.init.zeros_(self.head.bias)
        self.calibration = Calibration.load(saved, self.labels)
        self.is_new = saved is None
        self.restore(saved)

    @cached_property
    def inherited(self) -> list[int]:
        return stance_columns(self.source) if self.recipe.task == STANCE else []

    def encoder_kind(self) -> str:
        return "AutoModelForSequenceClassification" if self.inherited else super().encoder_kind()

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        if self.recipe.adapter_rank:
            self.encoder.eval()  # A frozen encoder gains little from dropout, which is slow.
        return self

    def fit(self, lesson: Lesson) -> None:
        recipe, taught = self.recipe, []
        for name in recipe.stages:
            taught = self._public_rows(name, lesson)
            self._train(name, recipe.stage_epochs, taught, lesson)
        if recipe.epochs:
            taught = rows_of(recipe.task, lesson.train)
            taught += [row for name in recipe.mixed_in for row in self._public_rows(name, lesson)]
            self._train("train", recipe.epochs, taught, lesson, is_last=True)
        if self.is_new or len(taught) >= MIN_ROWS:
            self.calibration = self.calibration.with_priors([row.label for row in taught])
        if recipe.epochs:
            self._calibrate(lesson.dev)

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.calibration.save(folder)

    def predict(self, examples: Sequence[Classifiable]) -> list[Any]:
        logits = self._logits(rows_of(self.recipe.task, examples))
        return regroup(examples, self.calibration.predictions(logits), self.calibration.priors)

    def _public_rows(self, name: str, lesson: Lesson) -> list[Row]:
        examples = datasets.load(name, self.recipe.task, "train", lesson.data_dir)
        free = (it for it in examples if wording(text_of(it)) not in lesson.withheld)
        return rows_of(self.recipe.task, free)

    def _train(
        self, name: str, epochs: int, rows: list[Row], lesson: Lesson, *, is_last: bool = False
    ) -> None:
        size = min(self.recipe.epoch_size or len(rows), len(rows))
        unlabelled = sorted(lesson.unlabelled, key=lambda pair: pair_length(pair.original))

        def draw_rows(draw: random.Random) -> list[Row]:
            return draw.sample(rows, size)

        def loss(batch: Sequence[Row]) -> Tensor:
            if is_last and self.recipe.uda_ratio:
                return self._uda_loss(batch, unlabelled, loop.share_done)
            return nn.functional.cross_entropy(self._read(batch), self._gold(batch))

        def on_dev() -> dict[str, Any]:
            return measure(self.recipe.task, lesson.dev, self.predict(lesson.dev))

        stage = Stage(name, epochs, draw_rows, Row.length, loss, on_dev if is_last else None)
        loop = Loop(self, self.recipe, self.runtime, stage, lesson.checkpoints)
        loop.run()

    def _uda_loss(
        self, batch: Sequence[Row], unlabelled: Sequence[ParaphrasedPair], share_done: float
    ) -> Tensor:
        recipe, logits, gold = self.recipe, self._read(batch), self._gold(batch)
        if recipe.uda_annealing:
            supervised = annealed_loss(logits, gold, recipe.uda_annealing, share_done)
        else:
            supervised = nn.functional.cross_entropy(logits, gold)
        drawn = torch.randint(len(unlabelled), (recipe.uda_ratio * len(batch),)).sort().values
        order = partial(in_reading_order, recipe.task)
        originals, paraphrases = [], []
        # The pairs are sorted by length, so these parts need little padding.
        for part in drawn.split(2 * recipe.batch_size):
            pairs = [unlabelled[index] for index in part]
            with torch.no_grad():
                originals.append(self.eval()._forward([order(*it.original) for it in pairs]))
            paraphrases.append(self.train()._forward([order(*it.paraphrase) for it in pairs]))
        return supervised + consistency_loss(
            torch.cat(originals),
            torch.cat(paraphrases),
            recipe.uda_temperature,
            recipe.uda_threshold,
        )

    def _calibrate(self, dev: Sequence[Classifiable]) -> None:
        rows = rows_of(self.recipe.task, dev)
        # The detector's threshold is the paper's, which is on the scores as they come.
        if len(rows) < MIN_ROWS or self.recipe.task == CHECKWORTHY:
            return
        self.runtime.on_progress(Progress("calibrate", message="Calibrating on the dev data"))
        logits = self._logits(rows)
        self.calibration = self.calibration.with_temperature(logits, self._gold(rows).cpu())
        if self.recipe.task == STANCE:
            self.calibration = self.calibration.with_offsets(_stance_merit(dev, logits))

    @torch.no_grad()
    def _logits(self, rows: Sequence[Row]) -> Tensor:
        found = map_in_batches(lambda batch: list(self._read(batch).cpu()), rows, Row.length)
        return torch.stack(found) if found else torch.empty(0, len(self.labels))

    def _gold(self, rows: Sequence[Row]) -> Tensor:
        indices = [self.labels.index(row.label) for row in rows]
        return torch.tensor(indices, device=self.runtime.device)

    def _read(self, rows: Sequence[Row]) -> Tensor:
        return self._forward([row.texts for row in rows])

    def _forward(self, texts: Sequence[tuple[str, ...]]) -> Tensor:
        inputs = self.tokenized(texts)
        output = self.encoder(**inputs, output_hidden_states=True)
        mask = inputs.attention_mask[:, :, None]
        mean = (output.hidden_states[-1] * mask).sum(1) / mask.sum(1)
        logits: Tensor = self.head(self.dropout(mean))
        return (logits + output.logits[:, self.inherited] if self.inherited else logits).float()


def _stance_merit(dev: Sequence[Classifiable], logits: Tensor) -> Callable[[Calibration], float]:
    """Claims are what counts, but there are few of them, so their passages steady the choice."""

    def merit(calibration: Calibration) -> float:
        found = regroup(dev, calibration.predictions(logits), calibration.priors)
        figures = measure(STANCE, dev, found)
        return float(figures["macro_f1"] + figures["passage_macro_f1"])

    return merit
