import pytest
import torch
from transformers import DebertaV2Config, DebertaV2Model

from ml.deberta import skip_unused_positions


@pytest.mark.parametrize("length", [1, 7, 15, 16, 40])
def test_skipping_unused_positions_changes_no_result(length):
    config = DebertaV2Config(
        vocab_size=50,
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        initializer_range=0.5,
        relative_attention=True,
        position_buckets=16,
        pos_att_type=["p2c", "c2p"],
        share_att_key=True,
    )
    encoder, tokens = DebertaV2Model(config).eval(), torch.randint(50, (2, length))
    expected = encoder(tokens).last_hidden_state
    skip_unused_positions(encoder)
    torch.testing.assert_close(encoder(tokens).last_hidden_state, expected)
    assert encoder.encoder.layer[0].attention.self.pos_ebd_size == min(length, 16)
