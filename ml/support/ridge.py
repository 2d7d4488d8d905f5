"""Ridge regression with exact leave-one-claim-out predictions, which cost one solve in all."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

PENALTIES = (2.0, 4.0, 8.0, 16.0, 64.0)


class Fit(NamedTuple):
    weights: Tensor
    # Each row's prediction by the model that was fitted without that row's group.
    held_out: Tensor


def fit_ridge(features: Tensor, targets: Tensor, group_sizes: Sequence[int]) -> Fit:
    """The fit whose penalty gives the lowest held-out error. A group's rows are consecutive."""
    features, targets = features.double(), targets.double()
    _, singular, directions = torch.linalg.svd(features, full_matrices=False)
    rotated = features @ directions.T
    fits = []
    for penalty in PENALTIES:
        shrunk = rotated / (singular**2 + penalty)
        weights = shrunk.T @ targets
        residuals = targets - rotated @ weights
        groups = (part.split(list(group_sizes)) for part in (shrunk, rotated, residuals))
        errors = [
            torch.linalg.solve(torch.eye(len(own)) - left @ right.T, own)
            for left, right, own in zip(*groups, strict=True)
        ]
        fits.append(Fit(directions.T @ weights, targets - torch.cat(errors)))
    best = min(fits, key=lambda fit: float((fit.held_out - targets).square().sum()))
    return Fit(best.weights.float(), best.held_out.float())
