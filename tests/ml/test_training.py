"""What only some recipes do: flair stacks from files, earlier stages, and refusals."""

import shutil
from dataclasses import replace
from functools import partial
from statistics import fmean

import flair
import pytest
import torch
from flair.data import Dictionary
from flair.file_utils import cached_path
from flair.models import LanguageModel

from ml import hub, loop
from ml.errors import ModelError
from ml.loading import build_model, load_model
from ml.recipes import RECIPES
from ml.recipes.encoders import MINILM
from ml.records import SpanExample
from ml.runtime import Lesson, Runtime
from ml.spans import bilstm_crf, stack
from ml.training import train


@pytest.fixture
def launch(tmp_path):
    def run(name, examples, on_progress=lambda progress: None, **changes):
        recipe = replace(RECIPES[name], **changes)
        places = {"data_dir": tmp_path, "checkpoints": tmp_path / "checkpoints"}
        folder = tmp_path / "model"
        card = train(recipe, examples, examples, folder, on_progress=on_progress, **places)
        return card, load_model(folder)

    return run


@pytest.fixture
def vectors(tmp_path):
    """A file in GloVe's format, which has no header."""
    (tmp_path / "glove.txt").write_text("that 1 0\nstudy 0 1\n, -1 0\n. 0 -1\n")
    return (str(tmp_path / "glove.txt"),)


def test_a_stack_of_local_files_is_copied_into_the_model(launch, span_examples, vectors, tmp_path):
    (tmp_path / "word2vec.txt").write_text("2 3\ntea 1 0 0\noil 0 1 0\n")
    characters = Dictionary()
    for character in "abcdefghijklmnopqrstuvwxyz .,":
        characters.add_item(character)
    LanguageModel(characters, False, hidden_size=16, nlayers=1).save(tmp_path / "backward.pt")
    card, model = launch(
        "spans-glove",
        span_examples,
        word_vectors=(*vectors, str(tmp_path / "word2vec.txt")),
        character_models=(str(tmp_path / "backward.pt"),),
        optimizer="adamw",
        learning_rate=0.03,
        epochs=8,
        batch_size=4,
        hidden_size=16,
    )
    for name in ("glove.txt", "word2vec.txt", "backward.pt"):
        (tmp_path / name).unlink()
    assert card.dev_metrics["strict_f1"] > 0.3
    assert load_model(tmp_path / "model").predict(span_examples) == model.predict(span_examples)


@pytest.mark.parametrize("link_feature", [True, False])
def test_only_the_link_feature_tells_two_links_apart(launch, span_examples, vectors, link_feature):
    changes = {"word_vectors": vectors, "link_feature": link_feature, "hidden_size": 8}
    _, model = launch("spans-glove", span_examples, epochs=1, **changes)
    first, second = model.predict(
        [SpanExample("Tea aids sleep", link) for link in [(0, 3), (9, 14)]]
    )
    assert (first.confidence != pytest.approx(second.confidence)) == link_feature


def test_single_link_recipes_leave_out_sentences_with_two(launch, span_examples, vectors):
    examples = [*span_examples, replace(span_examples[0], link=(0, 1))]
    card, _ = launch("spans-glove-single", examples, word_vectors=vectors, epochs=1, hidden_size=8)
    assert card.train_size == len(span_examples) - 1


def test_a_run_resumes_in_the_middle_of_an_epoch(
    launch, span_examples, vectors, monkeypatch, tmp_path
):
    def stop(progress):
        if progress.done == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    changes = {"word_vectors": vectors, "epochs": 1, "batch_size": 6, "hidden_size": 8}
    with pytest.raises(KeyboardInterrupt):
        launch("spans-glove", span_examples, stop, **changes)
    assert not (tmp_path / "model").exists()
    for examples, steps in ((span_examples, [3, 4]), (span_examples[1:], [1, 2, 3, 4])):
        events = []
        launch("spans-glove", examples, events.append, **changes)
        assert [event.done for event in events if event.loss] == steps


def test_an_epoch_whose_report_was_lost_is_reported_on_resuming(launch, span_examples, vectors):
    events = []

    def lose_the_first(progress):
        if progress.dev:
            raise ConnectionError

    changes = {"word_vectors": vectors, "epochs": 2, "batch_size": 6, "hidden_size": 8}
    with pytest.raises(ConnectionError):
        launch("spans-glove", span_examples, lose_the_first, **changes)
    launch("spans-glove", span_examples, events.append, **changes)
    assert {event.epoch for event in events if event.loss and not event.dev} == {2}
    assert [event.epoch for event in events if event.dev] == [1, 2]


@pytest.mark.parametrize(("patience", "epochs"), [(0, 7), (2, 6), (1, 3)])
def test_a_run_stops_when_its_dev_score_has_stalled(
    launch, span_examples, vectors, monkeypatch, patience, epochs
):
    scores, events = iter([0.2, 0.5, 0.4, 0.6, 0.5, 0.5, 0.5]), []
    monkeypatch.setattr(bilstm_crf, "measure_spans", lambda *_: {"strict_f1": next(scores)})
    changes = {"word_vectors": vectors, "epochs": 7, "hidden_size": 8, "patience": patience}
    launch("spans-glove", span_examples, events.append, **changes)
    assert len([event for event in events if event.dev]) == epochs


@pytest.mark.parametrize(("score_of_mean", "kept"), [(0.7, [1, 2]), (0.5, [0])])
def test_the_mean_of_the_last_epochs_is_kept_unless_an_epoch_is_better(
    tmp_path, score_of_mean, kept
):
    network, scores, seen = torch.nn.Linear(1, 1), iter([0.6, 0.2, 0.3, score_of_mean]), []

    def measure():
        seen.append(network.bias.item())
        return {"strict_f1": next(scores)}

    recipe = replace(RECIPES["spans-starter"], averaged_epochs=2, learning_rate=0.1)
    stage = loop.Stage("train", 3, lambda _: ["a"], len, lambda _: network.bias.sum(), measure)
    loop.Loop(
        network, recipe, Runtime(torch.device("cpu"), None, lambda _: None), stage, tmp_path
    ).run()
    assert len(set(seen)) == 4
    assert network.bias.item() == pytest.approx(fmean(seen[epoch] for epoch in kept))


def test_a_damaged_vector_file_is_named(launch, span_examples, tmp_path):
    (tmp_path / "bad.txt").write_text("tea one two\n")
    with pytest.raises(ModelError, match=r"bad\.txt cannot be loaded"):
        launch("spans-glove", span_examples, word_vectors=(str(tmp_path / "bad.txt"),))


def test_training_on_nothing_is_refused(launch):
    with pytest.raises(ModelError, match="no training examples"):
        launch("support-cpu", [])


@pytest.mark.models
def test_earlier_stages_run_in_order_on_a_local_encoder(launch, support_examples, tmp_path):
    (tmp_path / "stsb").mkdir()
    (tmp_path / "stsb/stsb-en-train.csv").write_text("A cat sat.,A cat sits.,5\nRain.,A bus.,0\n")
    (tmp_path / "clinic.tsv").write_text("Take one daily.\tOnce a day.\t4\nFever.\tA cast.\t0\n")
    encoder = shutil.copytree(hub.locate(MINILM), tmp_path / "encoder")
    events = []
    changes = {"encoder": str(encoder), "medical_file": "clinic.tsv", "adapter_rank": 2}
    card, _ = launch(
        "support-bert-stsb-medical", support_examples[:2], events.append, epochs=4, **changes
    )
    assert [it.stage for it in events if it.loss] == ["stsb"] * 3 + ["medical"] * 3 + ["train"] * 4
    best = min(event.dev["mse"] for event in events if event.dev and event.epoch >= 3)
    assert card.dev_metrics["mse"] == pytest.approx(best, abs=0.05)
    shutil.rmtree(encoder)
    assert len(load_model(tmp_path / "model").predict(support_examples)) == len(support_examples)


def test_flair_trains_on_the_cpu_where_the_device_is_apples(span_examples, vectors, tmp_path):
    recipe = replace(RECIPES["spans-glove"], word_vectors=vectors, epochs=1, hidden_size=8)
    model = build_model(recipe, Runtime(torch.device("mps"), None, lambda _: None), None)
    model.fit(Lesson(span_examples, span_examples, tmp_path, tmp_path))
    assert len(model.predict(span_examples)) == len(span_examples)


def test_flair_downloads_nothing_offline_and_uses_what_it_has(file_server, tmp_path, monkeypatch):
    folder, url = file_server
    (folder / "vectors.bin").write_text("1")
    monkeypatch.setattr(flair, "cache_root", tmp_path / "flair")

    def fetch(offline):
        monkeypatch.setenv("FLAIR_OFFLINE", offline)
        return stack._load(partial(cached_path, cache_dir="embeddings"), f"{url}/vectors.bin")

    with pytest.raises(ModelError, match="set to work offline"):
        fetch("1")
    assert fetch("") == fetch("1") == tmp_path / "flair/embeddings/vectors.bin"
