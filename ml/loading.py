"""From a model's folder to something that predicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from safetensors import SafetensorError

from ml.cards import Card, read_card
from ml.devices import choose_device, memory_advice
from ml.errors import ModelError
from ml.progress import OnProgress, ignore_progress
from ml.recipes import Recipe
from ml.runtime import Model, Runtime

# By name, so that only the models that need flair pay the seconds that importing it takes.
ARCHITECTURES = {
    "tagger": "ml.spans.tagger:Tagger",
    "flair": "ml.spans.bilstm_crf:BiLstmCrf",
    "regressor": "ml.support.regressor:Regressor",
    "ensemble": "ml.support.ensemble:Ensemble",
    "classifier": "ml.classifiers.classifier:Classifier",
}
MEMORY_ADVICE = "Close other programs, set the device to cpu, or activate a smaller model."


@dataclass(frozen=True)
class LoadedModel:
    card: Card
    model: Model

    def predict(self, examples: Sequence[Any]) -> list[Any]:
        """One prediction for each example, in order."""
        with memory_advice(MEMORY_ADVICE):
            return self.model.predict(examples)


def load_model(
    folder: Path,
    *,
    device: str = "auto",
    encoders: Path | None = None,
    on_progress: OnProgress | None = None,
) -> LoadedModel:
    """Load a model. `encoders` is a folder that holds encoders by name, in place of the hub."""
    card = read_card(folder)
    runtime = Runtime(choose_device(device), encoders, on_progress or ignore_progress)
    with memory_advice(MEMORY_ADVICE):
        model = build_model(card.recipe, runtime, folder)
        model.freeze()
    return LoadedModel(card, model)


def build_model(recipe: Recipe, runtime: Runtime, saved: Path | None) -> Model:
    architecture: type[Model] = resolve_name(ARCHITECTURES[recipe.architecture])
    try:
        return architecture(recipe, runtime, saved)
    except (FileNotFoundError, SafetensorError) as error:
        raise ModelError(
            f"A file of the model is missing or damaged ({error}). "
            "Restore its folder from a backup, or activate another model."
        ) from error
