"""One suite for every architecture: train, save, load and predict. `test_rehearsal` resumes."""

import json
import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest

from ml.cards import read_card
from ml.datasets import digest
from ml.errors import ModelError
from ml.evaluation import HEADLINES, measure
from ml.loading import load_model
from ml.recipes import RECIPES
from ml.recipes.encoders import MINILM
from ml.records import SpanExample, SupportExample
from ml.training import train

pytestmark = pytest.mark.models

SMALL = {
    "spans-cpu-baseline": {"learning_rate": 5e-4},
    "spans-starter": {"learning_rate": 3e-3},
    "spans-cpu": {"learning_rate": 1e-2, "hidden_size": 32},
    "support-cpu": {"learning_rate": 2e-4},
    "support-starter": {"extra_encoders": ()},
}
ODD_TEXTS = ["😀 \x00\ud83d \u200b", "[SEP] </s> <pad>", "数据" * 400, "x" * 5000, "... ?!", "(1)"]


@pytest.fixture(scope="module", params=SMALL)
def run(request, tmp_path_factory, span_examples, support_examples):
    """A finished run, whose model has been moved and whose checkpoints are gone."""
    home = tmp_path_factory.mktemp("run")
    changes = SMALL[request.param]
    recipe = replace(RECIPES[request.param], encoder=MINILM, epochs=3, batch_size=4, **changes)
    examples = span_examples if recipe.task == "spans" else support_examples
    cut = len(examples) * 3 // 4
    events = []

    def launch(folder, recipe=recipe, **options):
        options = {"data_dir": home, "checkpoints": folder.parent / "checkpoints", **options}
        return train(recipe, examples[:cut], examples[cut:], folder, device="cpu", **options)

    card = launch(home / "first", on_progress=events.append)
    shutil.rmtree(home / "checkpoints")
    folder = (home / "first").rename(home / "moved")
    yield SimpleNamespace(
        recipe=recipe,
        card=card,
        folder=folder,
        events=events,
        launch=launch,
        examples=examples,
        dev=examples[cut:],
        model=load_model(folder, device="cpu"),
    )
    shutil.rmtree(home)


def test_the_moved_model_has_learnt_its_task(run):
    figures = measure(run.recipe.task, run.dev, run.model.predict(run.dev))
    if run.recipe.task == "spans":
        assert figures["strict_f1"] > 0.6
    else:
        assert figures["mse"] < 1  # Always giving the mean would score 2.7.


def test_the_card_tells_how_the_model_was_made(run):
    assert read_card(run.folder) == run.card
    assert (run.card.recipe, run.card.data_digest) == (run.recipe, digest(run.examples))
    assert run.card.dev_metrics["examples"] == len(run.dev)
    assert {file.suffix for file in run.folder.rglob("*.*")} <= {".json", ".safetensors", ".txt"}


def test_progress_gives_a_learning_curve(run):
    curve = [event for event in run.events if event.dev]
    epochs = [1] if run.recipe.architecture == "ensemble" else [1, 2, 3]
    assert [event.epoch for event in curve] == epochs
    assert curve[-1].done == curve[-1].total
    assert HEADLINES[run.recipe.task] in json.loads(json.dumps(curve[-1].dev, allow_nan=False))


def test_training_can_start_from_a_model_whatever_recipe_is_asked(run, tmp_path):
    asked = replace(RECIPES[f"{run.recipe.task}-gpu"], epochs=1)
    events = []
    card = run.launch(tmp_path / "model", asked, start_from=run.folder, on_progress=events.append)
    assert (card.recipe.name, card.recipe.epochs) == (run.recipe.name, 1)
    assert card.started_from == run.card.data_digest
    before, after = (next(it.loss for it in own if it.dev) for own in (run.events, events))
    assert after < before


def test_odd_text_gets_a_prediction_each_in_order(run):
    if run.recipe.task == "spans":
        odd = [SpanExample(text, (0, min(1, len(text)))) for text in ["", " ", *ODD_TEXTS]]
    else:
        odd = [SupportExample(text, (text, "", "Tea helps.")) for text in ODD_TEXTS]
    *predictions, last = run.model.predict([*odd, run.dev[0]])
    assert last.confidence == pytest.approx(run.model.predict(run.dev[:1])[0].confidence, abs=1e-3)
    assert run.model.predict([]) == []
    for example, prediction in zip(odd, predictions, strict=True):
        assert 0 <= prediction.confidence <= 1
        if run.recipe.task == "spans":
            assert all(0 <= start < end <= len(example.text) for start, end in prediction.spans)
        else:
            assert [1 <= score <= 5 for score in prediction.scores] == [True] * 3
            assert prediction.deciding != 1


def test_a_damaged_model_says_what_to_do(run, tmp_path):
    broken = shutil.copytree(run.folder, tmp_path / "broken")
    (broken / "weights.safetensors").write_bytes(b"half a file")
    with pytest.raises(ModelError, match="Restore its folder"):
        load_model(broken, device="cpu")
