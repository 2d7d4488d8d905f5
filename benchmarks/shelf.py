"""The models that benchmarks train and their predictions, kept so that neither is made twice."""

import argparse
import random
import statistics
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from ml import datasets
from ml.cards import CARD_FILE, starter_folder
from ml.evaluation.comparison import ROUNDS
from ml.int8.exports import default_folder
from ml.judging.cited import Predict
from ml.loading import load_model
from ml.progress import Progress
from ml.recipes import STARTER_RECIPES, Recipe
from ml.training import train

EXPORTS = default_folder()


@dataclass(frozen=True)
class Shelf:
    data: Path
    work: Path
    split: str

    @classmethod
    def from_command_line(cls, description: str | None) -> Self:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("data", type=Path, help="the folder that holds the public data sets")
        parser.add_argument("work", type=Path, help="a folder for the models and their predictions")
        parser.add_argument("--split", choices=("dev", "test"), default="test")
        shelf = cls(**vars(parser.parse_args()))
        shelf.work.mkdir(parents=True, exist_ok=True)
        return shelf

    def examples(self, dataset: str, task: str, split: str | None = None) -> list[Any]:
        return datasets.load(dataset, task, split or self.split, self.data)

    def model(self, recipe: Recipe, dataset: str, **options: Any) -> Path:
        """The folder of the recipe's model, which is trained unless it is there already."""

        def show(progress: Progress) -> None:
            if progress.message:
                print(f"{recipe.name}: {progress.message}", file=sys.stderr)

        if recipe.name in STARTER_RECIPES.values():
            return starter_folder(recipe.task)
        folder = self.work / recipe.name
        if not (folder / CARD_FILE).exists():
            taught, dev = (self.examples(dataset, recipe.task, it) for it in ("train", "dev"))
            options |= {"checkpoints": self.work / "checkpoints", "on_progress": show}
            train(recipe, taught, dev, folder, data_dir=self.data, exports=EXPORTS, **options)
        return folder

    def predictor(self, folder: Path, *, int8: bool = True) -> Predict:
        """The model's `predict` as a worker serves it, loaded when it is first needed."""
        options = {"cache": self.work / "predictions.sqlite3", "exports": EXPORTS if int8 else None}
        load = cache(lambda: load_model(folder, **options))
        return lambda examples: load().predict(examples)

    def starter(self, task: str) -> Predict:
        return self.predictor(starter_folder(task))


def with_interval(figure: Callable[[Sequence[Any]], float], rows: Sequence[Any]) -> str:
    """The figure, and its 95% bootstrap interval."""
    draw = random.Random(0)
    samples = [figure(draw.choices(rows, k=len(rows))) for _ in range(ROUNDS)]
    low, *_, high = statistics.quantiles(samples, n=40)
    return f"{figure(rows):.3f} ({low:.2f}–{high:.2f})"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |")
    print()
