"""What the ensemble knows of a pair: frozen encoders' views of it, word overlap and position."""

import math
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from ml.network import FrozenEncoder
from ml.pairs import TextPair
from ml.records import SupportExample
from ml.stems import stems


class Reader(FrozenEncoder):
    """A frozen cross-encoder. Its inner layers say more about a pair than its own score does."""

    @property
    def vector_size(self) -> int:
        return 2 * int(self.encoder.config.hidden_size)

    @torch.no_grad()
    def read(self, pairs: Sequence[TextPair]) -> list[Tensor]:
        """For each pair: a vector for each side, then how well the sides align in each layer."""
        inputs, output = self.run(pairs)
        sides = torch.tensor(
            [
                [[side == wanted for side in inputs.sequence_ids(row)] for row in range(len(pairs))]
                for wanted in (0, 1)
            ],
            device=self.encoder.device,
        )
        layers = output.hidden_states
        claim, passage = sides
        upper = torch.stack(layers[len(layers) * 2 // 3 :]).float().mean(0)
        columns = [_mean(upper, claim), _mean(upper, passage), *_alignments(layers, claim, passage)]
        return list(torch.cat(columns, 1).cpu())


def _alignments(layers: Sequence[Tensor], claim: Tensor, passage: Tensor) -> Iterator[Tensor]:
    """By layer and side, the mean likeness of a side's tokens to their nearest on the other."""
    # The claim comes first, so most tokens need no row.
    rows = int((claim * torch.arange(claim.shape[1], device=claim.device)).max()) + 1
    claim = claim[:, :rows]
    is_across = claim[:, :, None] & passage[:, None]
    for layer in layers:
        unit = torch.nn.functional.normalize(layer, dim=-1)
        likeness = (unit[:, :rows] @ unit.mT).float() * is_across
        yield _mean(likeness.amax(2)[:, :, None], claim)
        yield _mean(likeness.amax(1)[:, :, None], passage)


def _mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask[:, :, None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1)


def surface_features(example: SupportExample) -> Tensor:
    """For each passage: the words that it shares with the claim, lengths, and its position."""
    claim = stems(example.claim)
    passages = [stems(passage) for passage in example.passages]
    in_abstract = len(claim & set().union(*passages)) / max(len(claim), 1)
    last = len(passages) - 1
    return torch.tensor(
        [
            [
                len(claim & passage) / max(len(claim), 1),
                len(claim & passage) / max(len(passage), 1),
                claim.isdisjoint(passage),
                in_abstract,
                math.log1p(len(claim)),
                math.log1p(len(passage)),
                index == 0,
                index == last,
                index / max(last, 1),
            ]
            for index, passage in enumerate(passages)
        ]
    )
