"""Teaching a judge from a project's answers, with what it read when the claims were checked.

The probes stay. Each head moves from the anchor's as far as the answers warrant, and also learns to
weigh the claim's gist. A wrong `supported` is the worst result, so the anchor's twins are mixed
in, and the cut-offs are set where no more of its near misses pass than before.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from ml.judging.anchor import Anchor
from ml.judging.cutoffs import EVEN, RIGHT_TO_SKIP_REVIEW, Chances, Cutoffs, Trial, trusted_above
from ml.judging.heads import FOLDS, GISTS, HEADS, Weights
from ml.verdicts import CONTRADICTED, SUPPORTED, UNCERTAIN, UNRELATED, WRONG


class Held(NamedTuple):
    """How firmly a head's weights are held: their priors' precision, on standardised features."""

    row: float
    gist: float
    intercept: float


# Chosen on the train splits of Citation-Integrity and CLIMATE-FEVER. The last two heads can pass
# no claim, so they may move further.
HELD = {SUPPORTED: Held(20, 5000, 10)} | dict.fromkeys((CONTRADICTED, UNRELATED), Held(30, 1000, 1))
# Counted as misses, so that a few lucky answers give a refit no say over the verifier.
DOUBTED_ANSWERS = 2
# So that a sign which the twins seldom show is not scaled up.
LEAST_SPREAD = 0.1
MOST_STEPS = 100
# A chance comes out a little differently when it is computed alone.
ROUNDING = 1e-5


class Answered(NamedTuple):
    # The heads' row, and then the gist.
    features: Tensor
    outcome: str
    fold: int
    # A flag holds it back whatever the judge says.
    is_blocked: bool


class Tried(NamedTuple):
    """Each claim's chance of passing, by the first heads and by a refit that never saw it."""

    old: Tensor
    new: Tensor
    is_true: Tensor

    @property
    def trials(self) -> list[Trial]:
        both = zip(self.new.tolist(), self.is_true.tolist(), strict=True)
        return [Trial(it, SUPPORTED if is_true else WRONG, "", not is_true) for it, is_true in both]


def refit(anchor: Anchor, answered: Sequence[Answered]) -> tuple[Weights, Cutoffs, list[Chances]]:
    """The heads, their cut-offs, and each claim's chances by heads that never saw its abstract."""
    count, width = len(answered), anchor.rows.shape[1]
    mean = torch.stack([it.features for it in answered]).mean(0)
    taught = [*answered, *_twins(anchor, mean[width:])]

    def where(*outcomes: str) -> Tensor:
        return torch.tensor([it.outcome in outcomes for it in taught])

    features = torch.stack([it.features for it in taught])
    folds = torch.tensor([it.fold for it in taught])
    is_free = torch.tensor([not it.is_blocked for it in taught])
    teaches = {
        SUPPORTED: is_free,
        CONTRADICTED: ~where(SUPPORTED, WRONG),
        UNRELATED: where(UNCERTAIN, UNRELATED),
    }
    scale = features[count:].std(0).clamp(min=LEAST_SPREAD)
    scaled = pad((features - mean) / scale, (0, 1), value=1.0)
    before = features[:, :width] @ anchor.heads[:, :-1].T + anchor.heads[:, -1]
    weights, logits = {}, before.clone()
    for column, name in enumerate(HEADS):
        held = torch.full((scaled.shape[1],), HELD[name].gist, dtype=torch.float)
        held[:width], held[-1] = HELD[name].row, HELD[name].intercept
        # The twins are to stay as they were, so that a few answers change next to nothing.
        gold = torch.cat([where(name)[:count], before[count:, column].sigmoid()])
        for fold in range(FOLDS + 1):  # The last leaves nothing out.
            is_out = folds == fold
            known = teaches[name] & ~is_out
            move = _fit_move(scaled[known], before[known, column], gold[known], held)
            logits[is_out, column] += scaled[is_out] @ move
        slopes = move[:-1] / scale
        intercept = move[-1] - slopes @ mean
        weights[name] = anchor.heads[column] + torch.cat([slopes[:width], intercept[None]])
        weights[GISTS[name]] = slopes[width:].clone()

    chances = logits.sigmoid()
    chances[~is_free, 0] = 0.0
    tried = Tried(before[:, 0].sigmoid() * is_free, chances[:, 0], where(SUPPORTED))
    own, *twins = map(Tried, *(it.split([count, *[len(anchor.rows)] * 2]) for it in tried))
    cutoffs = _cutoffs(Cutoffs(*anchor.cutoffs.tolist()), own, twins)
    is_right = ((chances[:, -1] > EVEN) == where(UNRELATED))[teaches[UNRELATED]]
    cutoffs = replace(
        cutoffs, subject_right=int(is_right.sum()) / (len(is_right) + DOUBTED_ANSWERS)
    )
    return weights, cutoffs, [Chances(*it) for it in chances[:count].tolist()]


def _twins(anchor: Anchor, usual_gist: Tensor) -> list[Answered]:
    """Each as it is, and then as if it were on the project's subjects.

    Else a head could learn to pass whatever is on those subjects, and no twin would show it.
    """
    gists = anchor.gists.float()
    return [
        Answered(features, SUPPORTED if is_true else WRONG, fold, is_blocked=False)
        for moved in (gists, gists - gists.mean(0) + usual_gist)
        for features, is_true, fold in zip(
            torch.cat([anchor.rows, moved], 1), anchor.is_true, anchor.folds.tolist(), strict=True
        )
    ]


def _fit_move(features: Tensor, before: Tensor, gold: Tensor, held: Tensor) -> Tensor:
    """Logistic regression on top of the logits `before`, with a prior that is centred on zero."""
    spread = held.rsqrt()
    move = torch.zeros(len(held), requires_grad=True)
    optimizer = torch.optim.LBFGS([move], max_iter=MOST_STEPS, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        logits = before + features @ (move * spread)
        errors = binary_cross_entropy_with_logits(logits, gold, reduction="sum")
        total = errors + move.square().sum() / 2
        total.backward()
        return total

    optimizer.step(loss)
    return move.detach() * spread


def _cutoffs(first: Cutoffs, own: Tried, twins: Sequence[Tried]) -> Cutoffs:
    """No cut-off is ever lowered.

    1. No more near misses pass than did.
    2. More of the project's claims pass only if fewer of its false ones do, or none.
    3. Skipping review is earned both on the twins and on the project's claims.
    """

    def passed(old: Tensor) -> int:
        return int((old > first.supported_above).sum())

    guards = [_letting_pass(passed(it.old[~it.is_true]), it.new[~it.is_true]) for it in twins]
    as_many = _letting_pass(passed(own.old), own.new)
    false = own.new[~own.is_true]
    fewer_false = _letting_pass(max(passed(own.old[~own.is_true]) - 1, 0), false)
    supported_above = max(first.supported_above, *guards, min(as_many, fewer_false))

    trusted = max(supported_above, first.trusted_above, *(trusted_above(it.trials) for it in twins))
    for chance in false.sort().values.tolist():
        share_right = own.is_true[own.new > trusted].float().mean()
        if chance > trusted and share_right < RIGHT_TO_SKIP_REVIEW:
            trusted = chance + ROUNDING
    return Cutoffs(supported_above, trusted)


def _letting_pass(count: int, chances: Tensor) -> float:
    """The lowest cut-off that no more than `count` of these are above."""
    if count >= len(chances):
        return 0.0
    return float(chances.sort(descending=True).values[count]) + ROUNDING
