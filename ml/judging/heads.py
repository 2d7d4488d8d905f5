"""What a trained judge learns on top of its frozen encoders. All of it is linear.

1. Probes turn hidden values into three numbers: how suspect each word is, and whether the claim
   as a whole looks supported, or contradicted.
2. Three logistic heads weigh those with the entailment logits, relevance and the weak signals:
   is it supported; if not, is it contradicted; if neither, is it unrelated?

The heads learn from what the probes say of abstracts that they never saw.
"""

import hashlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from safetensors.torch import save
from torch import Tensor

from ml.errors import ModelError
from ml.judging.cutoffs import Chances
from ml.judging.encoding import Read
from ml.support.ridge import fit_ridge
from ml.verdicts import CONTRADICTED, SUPPORTED, UNCERTAIN, UNRELATED, WRONG

HEADS = (SUPPORTED, CONTRADICTED, UNRELATED)
# What a refitted head gives each value of the gist. Other heads have no such weights.
GISTS = {name: f"gist_{name}" for name in HEADS}
FOLDS = 5
WORST_WORDS = 3
# The constant feature is large, so that the penalty barely touches the intercept.
INTERCEPT = 3.0
# What passing each wrong claim costs, beside failing a true one. Chosen by cross-validation.
NEAR_MISS_COST = 4.0
COSTS = {UNCERTAIN: 3.0, UNRELATED: 0.5}
Weights = dict[str, Tensor]


@dataclass(frozen=True)
class Taught:
    read: Read
    outcome: str
    # Which of the words are wrong, where that is known.
    wrong: Tensor
    # Examples of one abstract are held out together.
    group: int
    # A flag holds it back whatever the judge says, so the judge need not learn to.
    is_blocked: bool


def suspicion(weights: Weights, read: Read) -> Tensor:
    return _apply(weights, "words", read.vectors)


def row_of(weights: Weights, read: Read) -> Tensor:
    """The few numbers that the heads weigh."""
    whole = [_apply(weights, f"looks_{it}", read.whole[None]) for it in HEADS[:2]]
    return _row(read, suspicion(weights, read), torch.cat(whole))


def probes_digest(weights: Weights) -> str:
    probes = {
        name: weight for name, weight in weights.items() if name not in {*HEADS, *GISTS.values()}
    }
    return hashlib.sha256(save(probes)).hexdigest()


def gist_of(read: Read) -> Tensor:
    return read.vectors.mean(0).half()


def pack(gist: Tensor) -> str:
    return b64encode(gist.numpy().tobytes()).decode()


def unpack(packed: str) -> Tensor:
    return torch.frombuffer(bytearray(b64decode(packed)), dtype=torch.half).float()


def chances(weights: Weights, row: Tensor, gist: Tensor) -> Chances:
    def chance(name: str) -> float:
        by_gist = gist @ weights[GISTS[name]] if GISTS[name] in weights else 0.0
        return float((_apply(weights, name, row[None]) + by_gist).sigmoid())

    return Chances(*map(chance, HEADS))


def fit(taught: Sequence[Taught]) -> tuple[Weights, list[Chances]]:
    """The weights, and each example's chances by weights that never saw its abstract."""
    outcomes = [it.outcome for it in taught]

    def where(*names: str) -> Tensor:
        return torch.tensor([outcome in names for outcome in outcomes])

    weights: Weights = {}
    groups = torch.tensor([it.group for it in taught])
    is_near_miss = torch.tensor([bool(it.wrong.any()) for it in taught])
    counts = torch.tensor([len(it.wrong) for it in taught])
    words = _fit_probe(
        weights,
        "words",
        torch.cat([it.read.vectors for it in taught]),
        torch.cat([it.wrong for it in taught]),
        groups.repeat_interleave(counts),
        (is_near_miss | where(SUPPORTED)).repeat_interleave(counts),
    ).split(counts.tolist())
    wholes = torch.stack([it.read.whole for it in taught])
    looks = [
        _fit_probe(weights, f"looks_{name}", wholes, where(name), groups, is_known)
        for name, is_known in ((SUPPORTED, ~where()), (CONTRADICTED, ~where(WRONG)))
    ]
    rows = torch.stack(list(map(_row, (it.read for it in taught), words, torch.stack(looks, 1))))
    costs = torch.tensor([COSTS.get(outcome, 1.0) for outcome in outcomes])
    importance = {
        SUPPORTED: costs.masked_fill(is_near_miss, NEAR_MISS_COST)
        * torch.tensor([not it.is_blocked for it in taught]),
        CONTRADICTED: costs.clamp(min=1) * ~where(SUPPORTED, WRONG),
        UNRELATED: costs * where(UNCERTAIN, UNRELATED),
    }
    held_out = [
        _fit_head(weights, name, rows, where(name), groups, importance[name]) for name in HEADS
    ]
    return weights, [Chances(*row) for row in torch.stack(held_out, 1).tolist()]


def _row(read: Read, words: Tensor, whole: Tensor) -> Tensor:
    worst = words.topk(min(WORST_WORDS, len(words))).values
    return torch.cat([read.features, worst[:1], worst.mean()[None], whole])


def _apply(weights: Weights, name: str, rows: Tensor) -> Tensor:
    if rows.shape[1] != len(weights[name]) - 1:
        raise ModelError("The judge does not fit its encoders. Use those that it was trained with.")
    return rows @ weights[name][:-1] + weights[name][-1]


def _fit_probe(
    weights: Weights, name: str, rows: Tensor, gold: Tensor, groups: Tensor, is_known: Tensor
) -> Tensor:
    """Returns a score for each row, by a probe that did not learn from it."""
    mean, scale = rows.mean(0), rows.std(0).clamp(min=1e-3) * rows.shape[1] ** 0.5
    known = rows[is_known]
    scaled = torch.cat([(known - mean) / scale, torch.full((len(known), 1), INTERCEPT)], 1)
    found = fit_ridge(scaled, gold[is_known].float(), groups[is_known], torch.ones(len(known)))
    weights[name] = _unscaled(found.weights[:-1], found.weights[-1] * INTERCEPT, mean, scale)
    return _apply(weights, name, rows).masked_scatter(is_known, found.held_out)


def _fit_head(
    weights: Weights, name: str, rows: Tensor, gold: Tensor, groups: Tensor, importance: Tensor
) -> Tensor:
    """Returns a chance for each row, by a head that did not learn from its fold."""
    from sklearn.linear_model import LogisticRegression  # Serving need not wait for this import.

    mean, scale = rows.mean(0), rows.std(0).clamp(min=1e-3)
    scaled, held_out = ((rows - mean) / scale).numpy(), torch.empty(len(rows))
    for fold in range(FOLDS + 1):  # The last leaves nothing out.
        is_out = groups % FOLDS == fold
        head = LogisticRegression().fit(scaled, gold.numpy(), (importance * ~is_out).numpy())
        slopes, intercept = torch.tensor(head.coef_[0]).float(), torch.tensor(head.intercept_[0])
        weights[name] = _unscaled(slopes, intercept.float(), mean, scale)
        held_out[is_out] = _apply(weights, name, rows[is_out]).sigmoid()
    return held_out


def _unscaled(slopes: Tensor, intercept: Tensor, mean: Tensor, scale: Tensor) -> Tensor:
    """Weights for raw features, with the intercept last."""
    return torch.cat([slopes / scale, (intercept - (slopes / scale) @ mean)[None]])
