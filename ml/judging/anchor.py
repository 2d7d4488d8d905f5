"""What keeps a refitted judge near its origin: the first heads, and twins as the probes read them.

Projects hold few near misses, so every refit is tried on these. They are numbers, and no text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from ml.cards import ANCHOR_FILE
from ml.errors import ModelError
from ml.judging.cutoffs import Cutoffs
from ml.judging.heads import FOLDS, HEADS, Taught, Weights, gist_of, row_of
from ml.verdicts import SUPPORTED


@dataclass(frozen=True)
class Anchor:
    # `[head, feature]`, in the order of `HEADS` and with the intercept last.
    heads: Tensor
    # The first judge's `supported_above` and `trusted_above`.
    cutoffs: Tensor
    # For each twin: the heads' row, the gist, whether it is the faithful one, and its fold.
    rows: Tensor
    gists: Tensor
    is_true: Tensor
    folds: Tensor

    @classmethod
    def of(cls, weights: Weights, cutoffs: Cutoffs, twins: Sequence[Taught]) -> Self | None:
        """Those that a flag holds back are left out, since no judge can pass them."""
        free = [it for it in twins if not it.is_blocked]
        if len({it.outcome == SUPPORTED for it in free}) < 2:
            return None
        return cls(
            heads=torch.stack([weights[name] for name in HEADS]),
            cutoffs=torch.tensor([cutoffs.supported_above, cutoffs.trusted_above]),
            rows=torch.stack([row_of(weights, it.read) for it in free]),
            gists=torch.stack([gist_of(it.read) for it in free]),
            is_true=torch.tensor([it.outcome == SUPPORTED for it in free]),
            folds=torch.tensor([it.group % FOLDS for it in free]),
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (folder / ANCHOR_FILE).is_file():
            raise ModelError(
                "This judge keeps no near misses, so it cannot be refitted safely. "
                "Start from the starter."
            )
        return cls(**load_file(folder / ANCHOR_FILE))

    def save(self, folder: Path) -> None:
        save_file(vars(self), folder / ANCHOR_FILE)
