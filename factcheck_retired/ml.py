"""Released names of `ml`."""

from typing import Any

from torch import Tensor, nn


def project_positions_once(encoder: Any) -> None:
    """Fix a DeBERTa's projections of its positions. It still reads padded batches."""
    for attention in list(encoder.modules()):
        if getattr(attention, "share_att_key", False) and hasattr(attention, "pos_ebd_size"):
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
