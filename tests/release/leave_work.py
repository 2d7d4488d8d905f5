"""Run by the release: leaves trained models, an interrupted run and a queued one in its home."""

import pickle
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import django
from django.conf import settings

import factcheck_site

django.setup()

from verification.versions import activate  # noqa: E402

from benchmarks.faults import tiny_models  # noqa: E402
from jobs.database import prepare_database  # noqa: E402
from ml.recipes import RECIPES  # noqa: E402
from tests.support.public_data import write_public_data  # noqa: E402
from verification import inference  # noqa: E402
from verification.models import TrainingRun  # noqa: E402
from verification.training.launching import launch  # noqa: E402
from verification.training.running import carry_out  # noqa: E402

HERE = Path.cwd()


def new_run(epochs):
    changes = {"encoder": str(HERE / "encoder"), "adapter_rank": 0, "epochs": epochs}
    recipe = replace(RECIPES["spans-cpu-baseline"], **changes)
    return TrainingRun.objects.create(
        task=recipe.task, stored_recipe=recipe.to_dict(), dataset="beyond_belief"
    )


def stop_after_an_epoch(progress):
    if progress.dev:
        raise KeyboardInterrupt


def stop_before_comparing(progress):
    if progress.stage == "compare":
        raise KeyboardInterrupt


prepare_database()
tiny_models.write_encoder(HERE / "encoder")
write_public_data(settings.DATASETS_DIR)

predictions = {}
for folder, card in tiny_models.train_models(HERE / "encoder", HERE / "models", settings.INT8_DIR):
    examples = [tiny_models._example(card.task, each) for each in tiny_models.FINDINGS[:3]]
    predictions[card.task] = folder, examples, inference.load(card.task, folder).predict(examples)
(HERE / "predictions.pickle").write_bytes(pickle.dumps(predictions))

# Run 1 gives the active model, which later ones are compared with instead of the large starter.
first = new_run(1)
with suppress(KeyboardInterrupt):
    carry_out(first, stop_before_comparing)
activate(first.version, None, None)
with suppress(KeyboardInterrupt):
    carry_out(new_run(2), stop_after_an_epoch)
launch(new_run(1))
print(Path(factcheck_site.__file__).parents[1])
