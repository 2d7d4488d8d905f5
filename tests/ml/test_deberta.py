import pytest
import torch

from ml import deberta
from ml.deberta import skip_unused_positions
from ml.tiny_encoders import tiny_encoder


@pytest.mark.parametrize("length", [1, 7, 15, 16, 40])
def test_skipping_unused_positions_changes_no_result(length):
    tokenizer, classifier = tiny_encoder("deberta-v2", [], initializer_range=0.5)
    encoder, tokens = classifier.deberta, torch.randint(len(tokenizer), (2, length))
    expected = encoder(tokens).last_hidden_state
    skip_unused_positions(encoder)
    torch.testing.assert_close(encoder(tokens).last_hidden_state, expected)
    assert encoder.encoder.layer[0].attention.self.pos_ebd_size == min(length, 16)


@pytest.mark.parametrize("length", [2, 7, 16, 40])
@pytest.mark.parametrize("shortcut", ["attend_to_one_text", "project_positions_once"])
def test_a_shortcut_for_exports_changes_no_result(shortcut, length):
    tokenizer, classifier = tiny_encoder("deberta-v2", [], initializer_range=0.5)
    encoder, tokens = classifier.deberta, torch.randint(len(tokenizer), (1, length))
    expected = encoder(tokens).last_hidden_state
    skip_unused_positions(encoder)
    getattr(deberta, shortcut)(encoder)
    torch.testing.assert_close(encoder(tokens).last_hidden_state, expected, atol=1e-4, rtol=0)
