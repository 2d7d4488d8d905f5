"""From a model's folder to something that predicts."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from safetensors import SafetensorError

from ml.cards import ANCHOR_FILE, CARD_FILE, Card, read_card
from ml.devices import choose_device, memory_advice, release_memory
from ml.errors import ExportError, ModelError
from ml.int8.exports import discard, find_or_make
from ml.prediction_cache import PredictionCache
from ml.progress import OnProgress, Progress, ignore_progress
from ml.recipes import Recipe
from ml.records import JUDGE
from ml.runtime import ENCODER_FOLDER, Model, Runtime

logger = logging.getLogger(__name__)

# By name, so that only the models that need flair pay the seconds that importing it takes.
ARCHITECTURES = {
    "tagger": "ml.spans.tagger:Tagger",
    "flair": "ml.spans.bilstm_crf:BiLstmCrf",
    "regressor": "ml.support.regressor:Regressor",
    "ensemble": "ml.support.ensemble:Ensemble",
    "classifier": "ml.classifiers.classifier:Classifier",
    "reader": "ml.judging.reader:Reader",
}
# These never train their encoders, so all their versions share one export.
FROZEN = ("ensemble", "reader")
MEMORY_ADVICE = "Close other programs, set the device to cpu, or activate a smaller model."
# Raise this with any change to what a saved model predicts, to retire exports and cached results.
EDITION = 3


@dataclass(frozen=True)
class LoadedModel:
    card: Card
    model: Model
    is_int8: bool = False
    cache: PredictionCache | None = None

    def predict(self, examples: Sequence[Any]) -> list[Any]:
        """One prediction for each example, in order."""
        with memory_advice(MEMORY_ADVICE):
            if self.cache:
                return self.cache.predict(examples, self.model.predict)
            return self.model.predict(examples)


def load_model(
    folder: Path,
    *,
    device: str = "auto",
    encoders: Path | None = None,
    on_progress: OnProgress | None = None,
    exports: Path | None = None,
    cache: Path | None = None,
) -> LoadedModel:
    """Load a model. `encoders` is a folder that holds encoders by name, in place of the hub.

    Given a folder for `exports`, a CPU runs it with 8-bit weights if its card allows that.
    Given a `cache` file, it reads no example twice.
    """
    card = read_card(folder)
    runtime = Runtime(
        choose_device(device), encoders, on_progress or ignore_progress, None, card.revisions
    )
    model = None
    with memory_advice(MEMORY_ADVICE):
        if exports and card.int8.allows_int8 and runtime.device.type == "cpu":
            try:
                model = int8_model(card.recipe, runtime, folder, exports, cache)
            except (ExportError, OSError) as error:
                logger.warning("%s runs slowly, in full precision: %s", card.recipe.name, error)
        is_int8 = model is not None
        model = model or frozen_model(card.recipe, remembering(card.recipe, runtime, cache), folder)
    if cache is None:
        return LoadedModel(card, model, is_int8)
    version = f"{_version(card.recipe, runtime, folder)} {is_int8}"
    return LoadedModel(card, model, is_int8, PredictionCache(cache, version))


def build_model(recipe: Recipe, runtime: Runtime, saved: Path | None) -> Model:
    architecture: type[Model] = resolve_name(ARCHITECTURES[recipe.architecture])
    try:
        return architecture(recipe, runtime, saved)
    except (FileNotFoundError, SafetensorError) as error:
        raise ModelError(
            f"A file of the model is missing or damaged ({error}). "
            "Restore its folder from a backup, or activate another model."
        ) from error


def frozen_model(recipe: Recipe, runtime: Runtime, saved: Path | None) -> Model:
    model = build_model(recipe, runtime, saved)
    model.freeze()
    return model


def remembering(recipe: Recipe, runtime: Runtime, cache: Path | None) -> Runtime:
    """All judges on the same encoders, in the same precision, share their readings."""
    if cache is None or recipe.task != JUDGE:
        return runtime
    version = f"{_version(recipe, runtime, None)} {recipe.encoders} {bool(runtime.exported)}"
    return replace(runtime, readings=PredictionCache(cache, version))


def int8_model(
    recipe: Recipe, runtime: Runtime, saved: Path | None, exports: Path, cache: Path | None = None
) -> Model:
    """The model with its encoders in ONNX Runtime, which are exported if they are not yet."""
    on_cpu = replace(runtime, device=choose_device("cpu"))

    def export(folder: Path) -> None:
        message = f"Preparing {recipe.name} for this machine (once only)"
        runtime.on_progress(Progress("export", message=message))
        release_memory()
        frozen_model(recipe, on_cpu, saved).export(folder)
        release_memory()

    weights = None if recipe.architecture in FROZEN else saved
    exported = find_or_make(exports, _version(recipe, runtime, weights), export)
    served = remembering(recipe, replace(on_cpu, exported=exported), cache)
    try:
        return build_model(recipe, served, saved)
    except ExportError:
        discard(exported)
        raise


def _version(recipe: Recipe, runtime: Runtime, saved: Path | None) -> str:
    """A digest of all that decides a model's predictions or, with no folder, of its encoders."""
    digest = hashlib.sha256(f"{EDITION} {recipe if saved else recipe.architecture}".encode())
    for file in sorted(filter(Path.is_file, saved.rglob("*") if saved else ())):
        if file.name not in (CARD_FILE, ANCHOR_FILE, "README.md"):
            with file.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
    # The flair stack and fine-tuned models hold their own encoders, which were read above.
    if not saved or not any(saved.glob(f"{ENCODER_FOLDER}*")):
        for name in recipe.encoders:
            for file in sorted(runtime.locate(name).iterdir()):
                digest.update(f"{file.name} {file.stat().st_size} {file.stat().st_mtime}".encode())
    return digest.hexdigest()[:32]
