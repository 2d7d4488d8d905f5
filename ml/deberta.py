"""Shortcuts through DeBERTa's attention that change no result.

Each layer projects all 512 relative positions and scores every token against them, though a
sentence of n tokens can only use 2n. Leaving out the rest saves about a quarter of the time.
"""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn


def skip_unused_positions(encoder: Any) -> None:
    for attention in filter(_is_attention, encoder.modules()):
        narrow = partial(_narrow, attention.pos_ebd_size)
        attention.register_forward_pre_hook(narrow, with_kwargs=True)


def attend_to_one_text(encoder: Any) -> None:
    """For an export, which is never trained again and reads each text alone."""
    for name, module in list(encoder.named_modules()):
        if _is_attention(module) and module.share_att_key and len(module.pos_att_type) == 2:
            positions = encoder.base_model.encoder.get_rel_embedding()
            encoder.set_submodule(name, _OneTextAttention(module, positions))


class _OneTextAttention(nn.Module):
    """The positions are projected once, and there is no padding to mask."""

    position_keys: Tensor
    position_queries: Tensor

    def __init__(self, attention: Any, positions: Tensor) -> None:
        super().__init__()
        self.heads = attention.num_attention_heads
        self.query, self.key = attention.query_proj, attention.key_proj
        self.value = attention.value_proj
        self.span = len(positions) // 2
        self.register_buffer("position_keys", self._by_head(self.key(positions)).contiguous())
        self.register_buffer("position_queries", self._by_head(self.query(positions)).contiguous())

    def forward(self, tokens: Tensor, *_: Any, relative_pos: Tensor, **__: Any) -> tuple[Any, ...]:
        query, key, value = (self._by_head(it(tokens)) for it in (self.query, self.key, self.value))
        distances = torch.cat([relative_pos[0, 0, 1:].flip(0), relative_pos[0, :, 0]])
        rows = (distances + self.span).clamp(0, 2 * self.span - 1)
        to_positions = _by_token(_scores(query, self.position_keys.index_select(1, rows.flip(0))))
        from_positions = _by_token(_scores(key, self.position_queries.index_select(1, rows)))
        # ONNX Runtime would fold a constant into the products, and so round them differently.
        scale = torch.as_tensor(3 * query.shape[-1]).float().sqrt()
        bias = to_positions / scale + from_positions.transpose(1, 2) / scale
        weights = (_scores(query, key / scale) + bias).softmax(-1)
        return (weights @ value).transpose(0, 1).reshape(tokens.shape), None

    def _by_head(self, vectors: Tensor) -> Tensor:
        return vectors.reshape(vectors.shape[-2], self.heads, -1).transpose(0, 1)


def _scores(own: Tensor, others: Tensor) -> Tensor:
    return own @ others.transpose(1, 2)


def _by_token(by_distance: Tensor) -> Tensor:
    """From `[head, token, distance]` to `[head, token, token]`.

    Each token's scores start one place earlier than the last one's. Cutting the same numbers into
    rows that are one shorter lines them up, much faster than a gather.
    """
    heads, tokens, distances = by_distance.shape
    shifted = by_distance.reshape(heads, -1)[:, tokens - 1 : -1]
    return shifted.reshape(heads, tokens, distances - 1)[:, :, :tokens]


def _is_attention(module: Any) -> bool:
    return type(module).__name__ == "DisentangledSelfAttention" and module.relative_attention


def _narrow(
    whole_span: int, attention: Any, arguments: tuple[Tensor, ...], named: dict[str, Any]
) -> tuple[tuple[Tensor, ...], dict[str, Any]]:
    tokens: Any = arguments[0].shape[1]
    # In an export the length is a tensor, which Python's `min` would turn into a constant.
    span = tokens.clamp(max=whole_span) if isinstance(tokens, Tensor) else min(tokens, whole_span)
    attention.pos_ebd_size = span
    nearest = named["rel_embeddings"][whole_span - span : whole_span + span]
    return arguments, {**named, "rel_embeddings": nearest}
