"""From the stances of passages to a claim's label, and from claims to an article's.

The rules are those of Wang, Chillrud and McKeown (2021).
"""

import math
from collections.abc import Iterable, Mapping, Sequence

from ml.records import NOT_ENOUGH_INFO, REFUTES, SUPPORTS, EvidencePrediction

DISPUTED_LABEL = "DISPUTED"
# A probability is kept this far from 0 and 1, so that no single passage outweighs all others.
CLAMP = 1e-3


def four_way_label(stances: Sequence[str]) -> str:
    """The rule behind CLIMATE-FEVER's claim labels: evidence both ways is disputed."""
    taken = set(stances) - {NOT_ENOUGH_INFO}
    if len(taken) > 1:
        return DISPUTED_LABEL
    return taken.pop() if taken else NOT_ENOUGH_INFO


def majority_label(stances: Sequence[str]) -> str:
    """The paper's three-way label. NOT_ENOUGH_INFO abstains, and is the result of a tie."""
    lead = stances.count(SUPPORTS) - stances.count(REFUTES)
    return SUPPORTS if lead > 0 else REFUTES if lead < 0 else NOT_ENOUGH_INFO


def log_likelihood_ratio(chance_refutes: float, priors: Mapping[str, float]) -> float:
    """Above zero, the passage speaks against its claim."""
    chance = min(max(chance_refutes, CLAMP), 1 - CLAMP)
    return math.log10(chance / (1 - chance)) + math.log10(priors[SUPPORTS] / priors[REFUTES])


def contribution(prediction: EvidencePrediction) -> float:
    """What one claim adds to its article's sum.

    An irrelevant passage has a small chance of refuting, and would count as support.
    """
    return sum(
        log_likelihood_ratio(passage.chances[REFUTES], prediction.priors)
        for passage in prediction.passages
        if passage.label != NOT_ENOUGH_INFO
    )


def article_label(contributions: Iterable[float]) -> str:
    total = math.fsum(contributions)
    return REFUTES if total > 0 else SUPPORTS if total < 0 else NOT_ENOUGH_INFO
