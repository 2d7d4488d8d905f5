import os
import subprocess
import sys
from dataclasses import replace

import pytest
import torch

from ml.cards import read_card, write_card
from ml.deberta import skip_unused_positions
from ml.errors import ExportError
from ml.int8 import exports
from ml.int8.agreement import Agreement
from ml.int8.encoder import GRAPH_FILE, GRAPH_WEIGHTS_FILE, load_exported
from ml.int8.export import export_encoder
from ml.int8.linear import Inputs, Int8Linear
from ml.loading import load_model
from ml.recipes import RECIPES
from ml.recipes.encoders import TINY_RANKER
from ml.records import EvidencePrediction, LabelPrediction
from ml.tiny_encoders import tiny_encoder
from ml.training import train

TEXTS = ["a b", "c d e f g h i", " ".join("abcdefghij" * 6)]


def tiny(kind):
    tokenizer, encoder = tiny_encoder(kind, TEXTS, hidden_size=64, initializer_range=0.15)
    skip_unused_positions(encoder)
    return tokenizer, encoder


@pytest.mark.parametrize("kind", ["bert", "roberta", "deberta-v2"])
def test_an_export_reads_texts_of_any_length_as_its_encoder_does(kind, tmp_path):
    tokenizer, encoder = tiny(kind)
    inputs = tokenizer(TEXTS, padding=True, return_tensors="pt")
    expected = encoder(**inputs, output_hidden_states=True)
    export_encoder(tokenizer, encoder, tmp_path)
    tokenizer, exported = load_exported(tmp_path)

    found, is_text = exported(**inputs), inputs.attention_mask.bool()
    for ours, theirs in zip(found.hidden_states, expected.hidden_states, strict=True):
        assert (ours - theirs)[is_text].norm() < 0.05 * theirs[is_text].norm()
    torch.testing.assert_close(found.logits, expected.logits, atol=0.1, rtol=0)
    alone = exported(**tokenizer(TEXTS[:1], return_tensors="pt"))
    assert torch.equal(alone.logits[0], found.logits[0])


def test_an_export_that_gives_other_results_is_refused(tmp_path):
    tokenizer, encoder = tiny("bert")
    encoder.bert.encoder.layer[-1].output.register_forward_hook(
        lambda _, __, output: -output if torch.jit.is_tracing() else output
    )
    with pytest.raises(ExportError, match="does not give"):
        export_encoder(tokenizer, encoder, tmp_path)


def test_telemetry_is_turned_off_before_onnx_runtime_can_be_imported():
    script = "import os, ml.int8; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    asked = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", script], env=asked).strip() == b"1"


@torch.no_grad()
def test_the_channels_that_stand_out_keep_their_full_precision():
    layer, given = torch.nn.Linear(64, 8), torch.randn(20, 64)
    given[:, 41] *= 1000
    quantised = Int8Linear(layer, Inputs([given]))
    assert (quantised.is_ordinary[41], quantised.weight.dtype) == (0, torch.int8)
    torch.testing.assert_close(quantised(given), layer(given), atol=0.03, rtol=0)


@torch.no_grad()
def test_no_two_neighbouring_products_can_overflow_16_bits():
    weight = Int8Linear(torch.nn.Linear(65, 300), Inputs([torch.randn(20, 65)])).weight.int()
    assert weight.abs().max() > 64
    assert 255 * (weight[:-1:2] + weight[1::2]).abs().max() < 2**15


@pytest.mark.parametrize(("changed", "is_allowed"), [(0, True), (1, True), (2, False)])
def test_8_bit_weights_are_allowed_only_under_two_changes_in_a_hundred(changed, is_allowed):
    def said(labels):
        return [EvidencePrediction(tuple(LabelPrediction(it, {}) for it in labels), {})]

    found = Agreement.between(said("a" * 100), said("b" * changed + "a" * (100 - changed)))
    assert (found.changed, found.allows_int8) == (changed, is_allowed)
    assert f"changed {changed} of 100" in str(found)
    assert not Agreement().allows_int8


def test_exports_are_made_once_and_whole_and_the_least_used_go(tmp_path, monkeypatch):
    def make(folder):
        folder.mkdir()
        (folder / "weights").write_bytes(b"12345")

    def fail(folder):
        make(folder)
        raise OSError("No space left on device")

    monkeypatch.setattr(exports, "MAX_BYTES", 10)
    with pytest.raises(OSError, match="No space"):
        exports.find_or_make(tmp_path, "old", fail)
    for age, name in enumerate(["old", "unused"]):
        os.utime(exports.find_or_make(tmp_path, name, make), (age, age))
    exports.find_or_make(tmp_path, "old", fail)
    exports.find_or_make(tmp_path, "new", make)
    assert {it.name for it in tmp_path.iterdir() if it.is_dir()} == {"old", "new"}


@pytest.mark.models
def test_a_trained_model_is_served_with_8_bit_weights_if_its_trial_allows(
    support_examples, tmp_path, caplog
):
    folder, options = tmp_path / "model", {"device": "cpu", "exports": tmp_path / "exports"}
    recipe = replace(RECIPES["support-cpu"], encoder=TINY_RANKER, epochs=8, learning_rate=1e-3)
    taught, dev = support_examples[:5], support_examples[5:]
    card = train(recipe, taught, dev, folder, data_dir=tmp_path, checkpoints=tmp_path, **options)
    assert read_card(folder).int8 == Agreement(verdicts=3, changed=0)

    fast, full = load_model(folder, **options), load_model(folder, device="cpu")
    assert (fast.is_int8, full.is_int8) == (True, False)
    assert fast.predict(dev)[0].scores == pytest.approx(full.predict(dev)[0].scores, abs=0.05)

    for name in (GRAPH_FILE, GRAPH_WEIGHTS_FILE):
        caplog.clear()
        [damaged] = options["exports"].rglob(name)
        damaged.write_bytes(b"half a file")
        assert [load_model(folder, **options).is_int8 for _ in range(2)] == [False, True]
        assert "in full precision" in caplog.text

    write_card(replace(card, int8=Agreement(verdicts=3, changed=1)), folder)
    assert not load_model(folder, **options).is_int8
