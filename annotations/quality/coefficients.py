"""Chance-corrected agreement on a 1-5 scale.

Both coefficients take counts, not rows, so that any project fits in a few hundred numbers.
Both are None where their formula divides by zero: with no data, or no variation in the scores.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import permutations, product
from typing import Literal


def weighted_kappa(
    pairs: Mapping[tuple[int, int], int], weights: Literal["linear", "quadratic"]
) -> float | None:
    """Cohen's weighted kappa, from how often two raters gave each pair of scores."""
    power = 1 if weights == "linear" else 2
    first: Counter[int] = Counter()
    second: Counter[int] = Counter()
    for (a, b), count in pairs.items():
        first[a] += count
        second[b] += count
    observed = sum(count * abs(a - b) ** power for (a, b), count in pairs.items())
    expected = sum(first[a] * second[b] * abs(a - b) ** power for a, b in product(first, second))
    return float(1 - first.total() * observed / expected) if expected else None


def ordinal_alpha(units: Mapping[tuple[int, ...], int]) -> float | None:
    """Krippendorff's alpha, from how often a passage got each tuple of scores, of any length."""
    pairable = {scores: count for scores, count in units.items() if len(scores) > 1}
    totals: Counter[int] = Counter()
    for scores, count in pairable.items():
        for score in scores:
            totals[score] += count

    # The ordinal distance between two scores is the distance between their mean ranks.
    rank = {
        score: sum(count for other, count in totals.items() if other < score) + totals[score] / 2
        for score in totals
    }
    observed = sum(
        count * (rank[a] - rank[b]) ** 2 / (len(scores) - 1)
        for scores, count in pairable.items()
        for a, b in permutations(scores, 2)
    )
    expected = sum(
        totals[a] * totals[b] * (rank[a] - rank[b]) ** 2 for a, b in permutations(totals, 2)
    )
    return 1 - (totals.total() - 1) * observed / expected if expected else None
