"""Ridge regression with exact leave-one-group-out predictions, from one decomposition."""

from typing import NamedTuple

import torch
from torch import Tensor

PENALTIES = (2.0, 4.0, 8.0, 16.0, 64.0)


class Fit(NamedTuple):
    weights: Tensor
    # Each row's prediction by the model that was fitted without that row's group.
    held_out: Tensor


def fit_ridge(features: Tensor, targets: Tensor, groups: Tensor, importance: Tensor) -> Fit:
    """The fit whose penalty gives the lowest held-out error. Each argument has one row a pair."""
    root = importance.double().sqrt()
    rows, gold = features * root[:, None], targets * root
    _, singular, directions = torch.linalg.svd(rows, full_matrices=False)
    rotated = rows @ directions.T

    def solve(penalty: float) -> tuple[Tensor, Tensor]:
        shrunk = rotated / (singular**2 + penalty)
        weights = shrunk.T @ gold
        errors = gold - rotated @ weights
        for group in torch.unique(groups):
            own = groups == group
            leverage = shrunk[own] @ rotated[own].T
            errors[own] = torch.linalg.solve(torch.eye(len(leverage)) - leverage, errors[own])
        return weights, errors

    weights, errors = min(map(solve, PENALTIES), key=lambda fit: float(fit[1].square().sum()))
    return Fit((directions.T @ weights).float(), (targets - errors / root).float())
