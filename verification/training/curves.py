"""A project's learning curve: what a third, two thirds and all of its answers teach a model."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypedDict

from django.conf import settings

from corpus.models import Project
from jobs.errors import UserError
from ml.cards import PANEL
from ml.evaluation import compare, measure
from ml.progress import OnProgress, Progress
from ml.recipes import RECIPES, STARTER_RECIPES, Recipe
from ml.recipes.judges import REFIT
from verification.models import ModelVersion, Task
from verification.registry import serving
from verification.registry.active import ActiveModels
from verification.registry.dataset_files import data_folder
from verification.registry.model_files import local_folder
from verification.registry.versions import active_version, starter
from verification.training.data import Data, examples_of, project_data
from verification.training.running import exports_for

# How each model goes on learning from a project's answers.
TEACHING_RECIPES: dict[str, Recipe] = {
    Task.JUDGE: REFIT,
    Task.SPANS: replace(RECIPES[STARTER_RECIPES[Task.SPANS]], epochs=2),
}
STEPS = 3
MIN_ANSWERS, MIN_HELD_OUT = 30, 10


class Point(TypedDict):
    answers: int
    figures: dict[str, Any]


class Curve(TypedDict):
    origin: str
    held_out: int
    points: list[Point]
    # `ml.evaluation.compare` of the last point (b) with the first, and with the one before it.
    overall: dict[str, Any]
    lately: dict[str, Any]


def learning_curve(task: str, project: Project, on_progress: OnProgress) -> Curve:
    """Train on the oldest answers first, and measure each model on the same held-out items."""
    data, origin = project_data(task, project), _origin(task)
    _check_is_enough(data)
    examples = examples_of(data.test)
    lessons = [_oldest(data, step / STEPS) for step in range(STEPS + 1)]
    sizes = [len(it.train) + len(it.dev) for it in lessons]
    found: list[list[Any]] = []
    for lesson, size in zip(lessons, sizes, strict=True):

        def report(_: Progress, size: int = size) -> None:
            done, message = sum(sizes[: len(found)]), f"Learning from {size} answers"
            on_progress(Progress("curve", done, sum(sizes), message=message))

        with TemporaryDirectory() as work, serving.borrowing():
            start = local_folder(origin)
            folder = _taught(task, start, lesson, Path(work), report) if size else start
            found.append(_predict(task, ActiveModels(project, report, {task: folder}), examples))
    papers = [row.paper for row in data.test]
    overall, lately = (compare(task, examples, found[at], found[-1], papers) for at in (0, -2))
    return Curve(
        origin=str(origin),
        held_out=len(examples),
        points=[
            Point(answers=size, figures=measure(task, examples, own))
            for size, own in zip(sizes, found, strict=True)
        ],
        overall=overall.to_dict(),
        lately=lately.to_dict(),
    )


def _origin(task: str) -> ModelVersion:
    """What a project has before it answers anything, unless that has learnt from answers."""
    default = active_version(task)
    return starter(task) if default.project_id or default.variant == PANEL else default


def _check_is_enough(data: Data) -> None:
    answers = len(data.train) + len(data.dev)
    if answers < MIN_ANSWERS or len(data.test) < MIN_HELD_OUT or not (data.train and data.dev):
        raise UserError(
            f"A curve takes {MIN_ANSWERS} answers to learn from, some of them in dev, and "
            f"{MIN_HELD_OUT} that are held out. There are {len(data.train)} in train, "
            f"{len(data.dev)} in dev and {len(data.test)} held out. Annotate more items."
        )


def _oldest(data: Data, share: float) -> Data:
    train, dev = (rows[: ceil(share * len(rows))] for rows in (data.train, data.dev))
    return Data(train, dev, data.test)


def _taught(task: str, start: Path, data: Data, work: Path, on_progress: OnProgress) -> Path:
    # Imported here because the web process imports this module, and must stay free of torch.
    from ml.devices import memory_returned
    from ml.training import train

    with memory_returned():
        train(
            TEACHING_RECIPES[task],
            examples_of(data.train),
            examples_of(data.dev),
            work / "model",
            data_dir=data_folder(),
            checkpoints=work,
            on_progress=on_progress,
            device=settings.DEVICE,
            start_from=start,
            encoders=settings.ENCODERS_DIR,
            held_out=examples_of(data.test),
            # An extractor that is used once is not worth an export.
            exports=exports_for(task) if task == Task.JUDGE else None,
            cache=settings.PREDICTION_CACHE,
        )
    return work / "model"


def _predict(task: str, models: ActiveModels, examples: Sequence[Any]) -> list[Any]:
    """A judge is measured by the verdict that users get, flags and all."""
    return models.judge_examples(examples) if task == Task.JUDGE else models.predict(task, examples)
