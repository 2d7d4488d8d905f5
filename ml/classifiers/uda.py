"""The two terms of unsupervised data augmentation (Xie et al. 2019)."""

import torch
from torch import Tensor
from torch.nn import functional

from ml.recipes.annealing import SCHEDULES


def consistency_loss(
    original: Tensor, paraphrase: Tensor, temperature: float = 1.0, threshold: float = 0.0
) -> Tensor:
    """KL(original ‖ paraphrase) from logits. No gradient passes through the original.

    A pair counts only if the original's top chance, before sharpening, is above `threshold`.
    The mean is over the whole batch, so a few sure pairs do not get the weight of all.
    """
    original = original.detach()
    target = (original / temperature).log_softmax(-1)
    divergence = functional.kl_div(
        paraphrase.log_softmax(-1), target, reduction="none", log_target=True
    )
    is_sure = original.softmax(-1).amax(-1) > threshold
    return (divergence.sum(-1) * is_sure).mean()


def annealed_loss(logits: Tensor, gold: Tensor, schedule: str, share_done: float) -> Tensor:
    """Cross-entropy over the rows whose true label is not yet likelier than a rising ceiling."""
    chance = 1 / logits.shape[1]
    ceiling = chance + SCHEDULES[schedule](share_done) * (1 - chance)
    losses = functional.cross_entropy(logits, gold, reduction="none")
    kept = torch.exp(-losses.detach()) <= ceiling
    return (losses * kept).sum() / kept.sum().clamp(min=1)
