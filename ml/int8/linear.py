"""A linear layer with 8-bit weights, which keeps its few outlying inputs in full precision.

A handful of an encoder's channels run a hundred times higher than the rest. If they shared one
8-bit scale, the rest would be rounded to nothing (Dettmers et al. 2022).
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

OUTLIERS = 16
LARGEST_WEIGHT = 127


@dataclass
class Inputs:
    """What a layer was given while the encoder read some samples. Works as a forward hook."""

    seen: list[Tensor] = field(default_factory=list)

    def __call__(self, layer: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        self.seen.append(arguments[0].flatten(0, -2))


class Int8Linear(nn.Module):
    is_ordinary: Tensor
    outliers: Tensor
    outlier_weight: Tensor
    weight: Tensor
    scale: Tensor
    bias: Tensor

    def __init__(self, layer: nn.Linear, inputs: Inputs) -> None:
        super().__init__()
        seen, weight = torch.cat(inputs.seen), layer.weight.T
        outliers = seen.abs().amax(0).topk(OUTLIERS).indices.sort().values
        is_ordinary = torch.ones(layer.in_features).index_fill(0, outliers, 0)
        ordinary = weight * is_ordinary[:, None]
        scale = _largest_pairs(ordinary).clamp(min=1e-9) / LARGEST_WEIGHT
        rounded = (ordinary / scale).round()
        # Inputs do not average zero, so rounding shifts each output. The bias takes that back.
        shift = seen.mean(0) @ (ordinary - rounded * scale)
        buffers = {
            "is_ordinary": is_ordinary,
            "outliers": outliers,
            "outlier_weight": weight[outliers],
            "weight": rounded.to(torch.int8),
            "scale": scale,
            "bias": shift if layer.bias is None else shift + layer.bias,
        }
        for name, value in buffers.items():
            self.register_buffer(name, value.contiguous())

    def forward(self, inputs: Tensor) -> Tensor:
        product: Callable[..., Tensor] = _Product.apply
        most = product(inputs * self.is_ordinary, self.weight, self.scale, self.bias)
        return most + inputs.index_select(-1, self.outliers) @ self.outlier_weight


def _largest_pairs(weight: Tensor) -> Tensor:
    """For each output, the most that two neighbouring weights of one sign add up to.

    Without VNNI, x86 adds neighbouring products in 16 bits, so it is the pair that has to fit.
    """
    pairs = nn.functional.pad(weight, (0, 0, 0, len(weight) % 2)).unflatten(0, (-1, 2))
    return torch.maximum(pairs.relu().sum(1), (-pairs).relu().sum(1)).amax(0)


class _Product(torch.autograd.Function):
    """ONNX Runtime's 8-bit matrix product, and a stand-in that torch can trace."""

    @staticmethod
    def forward(_: Any, inputs: Tensor, weight: Tensor, scale: Tensor, bias: Tensor) -> Tensor:
        return inputs @ weight.float() * scale + bias

    @staticmethod
    def symbolic(graph: Any, inputs: Any, weight: Any, scale: Any, bias: Any) -> Any:
        zero = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        product = graph.op(
            "com.microsoft::DynamicQuantizeMatMul", inputs, weight, scale, zero, bias
        )
        return product.setType(inputs.type().with_sizes([None] * inputs.type().dim()))
