"""Claims paired with the wrong paper, as in the wrong-citation test of Zuo et al. (2022)."""

import random
from collections.abc import Sequence

from ml.records import SupportExample


def wrong_citations(examples: Sequence[SupportExample], seed: int = 0) -> list[SupportExample]:
    """Each claim with another claim's abstract, drawn at random, and never with its own."""
    draw = random.Random(seed)
    paired = []
    for example in examples:
        own = {other.passages for other in examples if other.claim == example.claim}
        if others := [other.passages for other in examples if other.passages not in own]:
            paired.append(SupportExample(example.claim, draw.choice(others)))
    return paired
