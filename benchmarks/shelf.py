"""The models that benchmarks train and their predictions, kept so that neither is made twice."""

import argparse
import hashlib
import pickle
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
from ml.judging.cited import Predict
from ml.loading import load_model
from ml.progress import Progress
from ml.recipes import STARTER_RECIPES, Recipe
from ml.training import train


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
            train(recipe, taught, dev, folder, data_dir=self.data, **options)
        return folder

    def predictor(self, folder: Path) -> Predict:
        """The model's `predict`, which answers from the shelf what it has been asked before."""
        files = sorted([*folder.glob("*.json"), *folder.glob("*.safetensors")])
        version = hashlib.sha256(b"".join(map(Path.read_bytes, files)))
        file = self.work / f"{folder.name}-{version.hexdigest()[:12]}.pickle"
        load = cache(lambda: load_model(folder))

        def predict(examples: Sequence[Any]) -> list[Any]:
            known = pickle.loads(file.read_bytes()) if file.exists() else {}
            if new := [example for example in dict.fromkeys(examples) if example not in known]:
                known.update(zip(new, load().predict(new), strict=True))
                file.write_bytes(pickle.dumps(known))
            return [known[example] for example in examples]

        return predict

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
