"""Recipes for the classifiers of Wang, Chillrud and McKeown (2021), and for claim strength."""

from dataclasses import replace
from typing import Any

from ml.recipes.encoders import (
    DEBERTA_FEVER,
    MINILM,
    MINILM_RANKER,
    ROBERTA_LARGE,
    SMALL_NLI,
    TINY_RANKER,
)
from ml.recipes.recipe import Recipe
from ml.records import CHECKWORTHY, SELECTION, STANCE, STRENGTH

UDA_RATIOS = (8, 18)


def _classifier(task: str, variant: str, description: str, **settings: Any) -> Recipe:
    settings = {"batch_size": 16, **settings}
    return Recipe(f"{task}-{variant}", task, description, "classifier", **settings)


def _adapter(task: str, variant: str, description: str, **settings: Any) -> Recipe:
    settings = {"adapter_rank": 16, "learning_rate": 1e-3, **settings}
    return _classifier(task, variant, description, **settings)


def _large(task: str, description: str, **settings: Any) -> Recipe:
    settings |= {"encoder": ROBERTA_LARGE, "epochs": 3, "learning_rate": 1e-5, "needs_gpu": True}
    return _classifier(task, "gpu", f"For a GPU: RoBERTa-large{description}.", **settings)


def _with_uda(recipe: Recipe, **settings: Any) -> list[Recipe]:
    return [
        replace(
            recipe,
            name=f"{recipe.name}-uda{ratio}",
            description=f"{recipe.description.removesuffix('.')}, with UDA at ratio {ratio}.",
            uda_ratio=ratio,
            **settings,
        )
        for ratio in UDA_RATIOS
    ]


STARTERS = [
    _adapter(
        CHECKWORTHY,
        "starter",
        "The shipped claim detector: an adapter on MiniLM.",
        encoder=MINILM,
        epochs=2,
    ),
    _adapter(
        SELECTION,
        "starter",
        "The shipped evidence selector: an adapter on a MiniLM cross-encoder.",
        encoder=MINILM_RANKER,
        epochs=1,
        epoch_size=4000,
    ),
    _adapter(
        STANCE,
        "starter",
        "The shipped stance model: an adapter on an entailment model, for climate and health.",
        encoder=DEBERTA_FEVER,
        epochs=1,
        learning_rate=5e-4,
        max_tokens=160,
        adapter_layers=6,
        mixed_in=("scifact", "healthver"),
    ),
    _adapter(
        STRENGTH,
        "starter",
        "The shipped strength classifier: an adapter on MiniLM.",
        encoder=MINILM,
        epochs=3,
    ),
]

STANCE_TINY = _classifier(
    STANCE,
    "tiny",
    "For a CPU: a two-layer cross-encoder, after FEVER.",
    encoder=TINY_RANKER,
    epochs=1,
    learning_rate=2e-4,
    stages=("fever",),
    stage_epochs=1,
)
STANCE_GPU = _large(STANCE, ", after FEVER", stages=("fever",), stage_epochs=1)
PRESETS = [
    _adapter(CHECKWORTHY, "cpu", "For a CPU: an adapter on MiniLM.", encoder=MINILM, epochs=2),
    _large(CHECKWORTHY, " with mean pooling"),
    _adapter(
        SELECTION,
        "cpu",
        "For a CPU: an adapter on a MiniLM cross-encoder.",
        encoder=MINILM_RANKER,
        epochs=1,
    ),
    _large(SELECTION, " over pairs"),
    _adapter(
        STANCE,
        "cpu",
        "For a CPU: an adapter on a small entailment model.",
        encoder=SMALL_NLI,
        epochs=2,
    ),
    STANCE_TINY,
    *_with_uda(STANCE_TINY),
    STANCE_GPU,
    # The unlabelled batch has to fit the GPU too.
    *_with_uda(STANCE_GPU, batch_size=4),
    _adapter(STRENGTH, "cpu", "For a CPU: an adapter on MiniLM.", encoder=MINILM, epochs=3),
    _large(STRENGTH, " with mean pooling"),
]
