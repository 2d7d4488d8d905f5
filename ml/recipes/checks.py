"""What would stop a recipe from training, found before the run is launched."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ml import hub
from ml.datasets.examples import load
from ml.datasets.similarity import stage_pairs
from ml.errors import ModelError
from ml.recipes.annealing import SCHEDULES
from ml.recipes.recipe import Recipe
from ml.records import JUDGE, LABELS, STANCE

# The English embeddings that flair fetches from its own server.
WORD_VECTOR_NAMES = ("glove", "pubmed", "en", "crawl", "news", "extvec", "turian", "twitter")
CHARACTER_MODEL_NAMES = tuple(
    f"{corpus}-{direction}{size}"
    for corpus, size in (("news", ""), ("news", "-fast"), ("mix", ""), ("pubmed", ""))
    for direction in ("forward", "backward")
)


def problems(recipe: Recipe, data_dir: Path, *, encoders: Path | None = None) -> list[str]:
    """One message, with its remedy, for each fault. Asks the hub about encoders not yet here."""
    missing = (hub.problem_with(name, encoders) for name in recipe.encoders)
    return [*local_problems(recipe, data_dir), *filter(None, missing)]


def local_problems(recipe: Recipe, data_dir: Path) -> list[str]:
    """The faults that can be found with no network."""
    return [*_bad_settings(recipe), *_missing_files(recipe), *_missing_stages(recipe, data_dir)]


def portable_problems(recipe: Recipe, data_dir: Path) -> list[str]:
    """The faults that would hold on any machine, whatever encoders and files that one has."""
    if recipe.medical_file and Path(recipe.medical_file).expanduser().is_absolute():
        recipe = replace(recipe, stages=tuple(each for each in recipe.stages if each != "medical"))
    return [*_bad_settings(recipe), *_missing_stages(recipe, data_dir)]


def _bad_settings(recipe: Recipe) -> Iterator[str]:
    positive = ["learning_rate", "batch_size", "max_tokens", "stage_epochs", "uda_temperature"]
    positive.append("hidden_size")
    # With no epochs, a stance model is what its checkpoint and earlier stages made it.
    for setting in positive if recipe.task == STANCE else ["epochs", *positive]:
        if getattr(recipe, setting) <= 0:
            yield f"The recipe's {setting} is {getattr(recipe, setting)}. Set it above 0."
    stacked = recipe.architecture == "flair" and (recipe.word_vectors or recipe.character_models)
    if not recipe.encoder and not stacked:
        yield "The recipe has no encoder. Give a hub name or a local folder."
    if recipe.task == JUDGE and len(recipe.extra_encoders) != 1:
        yield "A judge needs one encoder in extra_encoders, to rank passages."
    if recipe.uda_ratio and recipe.task != STANCE:
        yield "UDA is for stance models. Set uda_ratio to 0."
    if recipe.uda_annealing not in ("", *SCHEDULES):
        yield f"uda_annealing is empty, or one of: {', '.join(SCHEDULES)}."


def _missing_files(recipe: Recipe) -> Iterator[str]:
    for kind, sources, names in (
        ("word vector", recipe.word_vectors, WORD_VECTOR_NAMES),
        ("character model", recipe.character_models, CHARACTER_MODEL_NAMES),
    ):
        for source in sources:
            if source not in names and not Path(source).is_file():
                yield (
                    f"There is no {kind} file at {source}. "
                    f"Give the path of one, or one of these names: {', '.join(names)}."
                )


def _missing_stages(recipe: Recipe, data_dir: Path) -> Iterator[str]:
    for stage in (*recipe.stages, *recipe.mixed_in):
        try:
            if recipe.task in (*LABELS, JUDGE):
                load(stage, recipe.task, "train", data_dir)
            else:
                stage_pairs(stage, data_dir, recipe.medical_file)
        except ModelError as error:
            yield str(error)
