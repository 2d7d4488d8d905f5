"""Training any recipe into a model's folder."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import torch

from ml import hub
from ml.cards import CARD_FILE, PANEL, Card, read_card, starter_folder, write_card
from ml.classifiers.rows import rows_of
from ml.datasets import digest, single_link
from ml.devices import choose_device, memory_advice
from ml.errors import ExportError, ModelError
from ml.evaluation import evaluate
from ml.int8.agreement import Agreement
from ml.loading import build_model, frozen_model, int8_model, remembering
from ml.progress import OnProgress, Progress, ignore_progress
from ml.recipes import Recipe
from ml.recipes.checks import local_problems
from ml.recipes.judges import REFIT
from ml.records import JUDGE, LABELS, SPANS, ParaphrasedPair, text_of, wording
from ml.runtime import ENCODER_FOLDER, Lesson, Model, Runtime
from ml.spans.words import split_words
from ml.support.decision import without_blanks

# The settings that a run keeps when it starts from another model. The rest are that model's.
CHOSEN_ANEW = ("epochs", "seed", "uda_ratio", "uda_temperature", "uda_threshold", "uda_annealing")


def train(
    recipe: Recipe,
    train: Sequence[Any],
    dev: Sequence[Any],
    folder: Path,
    *,
    data_dir: Path,
    checkpoints: Path,
    on_progress: OnProgress = ignore_progress,
    device: str = "auto",
    start_from: Path | None = None,
    encoders: Path | None = None,
    unlabelled: Sequence[ParaphrasedPair] = (),
    held_out: Sequence[Any] = (),
    exports: Path | None = None,
    cache: Path | None = None,
) -> Card:
    """Train a model, save it in `folder`, and return its card.

    A run with the same recipe and data resumes from `checkpoints`, which the caller may delete
    afterwards. With `start_from`, that model's own recipe is used, with the epochs, seed and
    UDA of `recipe`. The folder gets its card last, so one that has a card is complete.
    `unlabelled` is for UDA. No stage trains on the claims of `dev` or `held_out`.
    Given a folder for `exports`, the card says whether the model may run with 8-bit weights.
    A judge that starts from another is refitted, on the readings in `cache` where it has them.
    """
    if recipe.name == REFIT.name:
        start_from = start_from or starter_folder(JUDGE)
    parent = read_card(start_from) if start_from else None
    if parent:
        recipe = _continuing(parent.recipe, recipe)
    elif faults := local_problems(recipe, data_dir):
        raise ModelError(" ".join(faults))
    if recipe.uda_ratio and not unlabelled:
        raise ModelError("UDA needs an unlabelled set. Build one, or set uda_ratio to 0.")
    train, dev = _usable(recipe, train, "training"), _usable(recipe, dev, "dev")
    card = Card(
        task=recipe.task,
        recipe=recipe,
        seed=recipe.seed,
        data_digest=digest([*train, *dev, *unlabelled]),
        train_size=len(train),
        dev_size=len(dev),
        started_from=parent.data_digest if parent else None,
    )
    # An upgrade must find a stopped run's checkpoints, so new fields stay out of a card's `repr`.
    fingerprint = hashlib.sha256(f"{card} {digest(dev)}".encode()).hexdigest()[:16]
    withheld = frozenset(wording(text_of(example)) for example in (*dev, *held_out))
    lesson = Lesson(train, dev, data_dir, checkpoints / fingerprint, unlabelled, withheld)
    revisions = parent.revisions if parent else {}
    runtime = Runtime(choose_device(device), encoders, on_progress, revisions=revisions)
    draft = lesson.checkpoints / "model"
    with memory_advice(_advice(recipe)):
        on_progress(Progress("prepare", message=f"Loading the model on {runtime.device}"))
        torch.manual_seed(recipe.seed)
        may_be_int8 = runtime.device.type == "cpu" and (not parent or parent.int8.allows_int8)
        if exports and recipe.task == JUDGE and may_be_int8:
            # A large encoder reads three times as fast so, and just as it will when it is served.
            figures = _fit(int8_model(recipe, runtime, start_from, exports, cache), lesson, draft)
            card = replace(card, dev_metrics=figures or {}, int8=Agreement(is_native=True))
        elif parent and recipe.task == JUDGE:
            model = build_model(recipe, remembering(recipe, runtime, cache), start_from)
            figures = _fit(model, lesson, draft)
            card = replace(card, dev_metrics=figures or {}, int8=parent.int8)
        else:
            figures = _fit(build_model(recipe, runtime, start_from), lesson, draft)
            card = _measured(replace(card, dev_metrics=figures or {}), runtime, draft, dev, exports)
    card = replace(card, revisions=_revisions(recipe, runtime, draft))
    _publish(draft, card, folder)
    return card


def _measured(
    card: Card, runtime: Runtime, draft: Path, dev: list[Any], exports: Path | None
) -> Card:
    """Measuring the model as it was saved also proves that it loads."""
    recipe = card.recipe
    runtime.on_progress(Progress("evaluate", message="Measuring the saved model on the dev data"))
    predict = cache(frozen_model(recipe, runtime, draft).predict)
    figures = card.dev_metrics or evaluate(recipe.task, dev, lambda it: predict(tuple(it)))
    card = replace(card, dev_metrics=figures)
    if not exports:
        return card
    return replace(card, int8=_try_int8(recipe, runtime, draft, exports, dev, predict(tuple(dev))))


def _revisions(recipe: Recipe, runtime: Runtime, draft: Path) -> dict[str, str]:
    """A model that holds its own encoders asks the hub for none."""
    if recipe.architecture == "flair" or (draft / ENCODER_FOLDER).is_dir():
        return {}
    found = {name: hub.revision_of(runtime.locate(name)) for name in recipe.encoders}
    return {name: revision for name, revision in found.items() if revision}


def _fit(model: Model, lesson: Lesson, draft: Path) -> dict[str, Any] | None:
    cross_validated = model.fit(lesson)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    model.save(draft)
    return cross_validated


def _try_int8(
    recipe: Recipe, runtime: Runtime, draft: Path, exports: Path, dev: list[Any], full: list[Any]
) -> Agreement:
    try:
        return Agreement.between(full, int8_model(recipe, runtime, draft, exports).predict(dev))
    except (ExportError, OSError) as error:
        return Agreement(obstacle=str(error))


def _publish(draft: Path, card: Card, folder: Path) -> None:
    if (folder / CARD_FILE).exists():
        # An earlier model's encoder would be taken for this one's.
        (folder / CARD_FILE).unlink()
        shutil.rmtree(folder / ENCODER_FOLDER, ignore_errors=True)
    shutil.copytree(draft, folder, dirs_exist_ok=True)
    write_card(card, folder)
    shutil.rmtree(draft)


def _continuing(parent: Recipe, asked: Recipe) -> Recipe:
    if parent.architecture == PANEL:
        raise ModelError("The panel has no weights to start from. Start from the recipe.")
    if parent.task != asked.task:
        raise ModelError(
            f"A {asked.task} model cannot start from a {parent.task} model. "
            "Start from a model of the same task."
        )
    taken = {name: getattr(asked, name) for name in CHOSEN_ANEW}
    if parent.task == JUDGE:
        return replace(REFIT, encoder=parent.encoder, extra_encoders=parent.extra_encoders)
    return replace(parent, stages=(), mixed_in=(), min_epochs=1, learns_from_dev=False, **taken)


def _usable(recipe: Recipe, examples: Sequence[Any], split: str) -> list[Any]:
    """The examples that can teach something, in an order that depends on their content alone."""
    if recipe.task == SPANS:
        usable = [example for example in examples if split_words(example)]
        usable = single_link(usable) if recipe.single_link_only else usable
    elif recipe.task == JUDGE:
        usable = [it for it in examples if it.claim.strip() and any(map(str.strip, it.passages))]
    elif recipe.task in LABELS:
        usable = [example for example in examples if rows_of(recipe.task, [example])]
    elif any(len(example.scores) != len(example.passages) for example in examples):
        raise ModelError(f"Some {split} claims lack scores. Give one score for each passage.")
    else:
        usable = [example for example in map(without_blanks, examples) if example.passages]
    if not usable:
        raise ModelError(
            f"There are no {split} examples. Collect more answers, or add a public data set."
        )
    return sorted(usable, key=repr)


def _advice(recipe: Recipe) -> str:
    return (
        f"Lower the batch size (now {recipe.batch_size}) or the token limit (now "
        f"{recipe.max_tokens}), choose a smaller encoder or a CPU preset, or set the device to cpu."
    )
