"""Shortcuts through DeBERTa's attention that change no result.

Each layer projects all 512 relative positions and scores every token against them, though a
sentence of n tokens can only use 2n. Leaving out the rest saves about a quarter of the time.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from torch import Tensor, nn


def skip_unused_positions(encoder: nn.Module) -> None:
    for attention in _attentions(encoder):
        narrow = partial(_narrow, attention.pos_ebd_size)
        attention.register_forward_pre_hook(narrow, with_kwargs=True)


def project_positions_once(encoder: Any) -> None:
    """For an encoder that will not be trained again, whose projections are therefore fixed."""
    for attention in _attentions(encoder):
        if attention.share_att_key:
            positions = encoder.base_model.encoder.get_rel_embedding()
            attention.share_att_key = False
            attention.pos_key_proj = _Projected(attention.key_proj(positions))
            attention.pos_query_proj = _Projected(attention.query_proj(positions))


class _Projected(nn.Module):
    table: Tensor

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.register_buffer("table", table[None])

    def forward(self, nearest: Tensor) -> Tensor:
        start = (self.table.shape[1] - nearest.shape[1]) // 2
        return self.table[:, start : start + nearest.shape[1]]


def _attentions(encoder: nn.Module) -> Iterator[Any]:
    for module in list(encoder.modules()):
        is_attention = type(module).__name__ == "DisentangledSelfAttention"
        if is_attention and hasattr(module, "pos_ebd_size"):
            yield module


def _narrow(
    whole_span: int, attention: Any, arguments: tuple[Tensor, ...], named: dict[str, Any]
) -> tuple[tuple[Tensor, ...], dict[str, Any]]:
    tokens: Any = arguments[0].shape[1]
    # In an export the length is a tensor, which Python's `min` would turn into a constant.
    span = tokens.clamp(max=whole_span) if isinstance(tokens, Tensor) else min(tokens, whole_span)
    attention.pos_ebd_size = span
    nearest = named["rel_embeddings"][whole_span - span : whole_span + span]
    return arguments, {**named, "rel_embeddings": nearest}
