"""From a trained judge's chances to a verdict, by cut-offs that are set on held-out claims."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple, Self

from ml.verdicts import CONTRADICTED, SUPPORTED, UNCERTAIN, UNRELATED

CUTOFFS_FILE = "cutoffs.json"
EVEN = 0.5
# The most that may pass, of the near misses, and of each data set's contradicted claims.
NEAR_MISSES_PASSED, CONTRADICTED_PASSED = 0.065, 0.035
# A `supported` skips review where 95% are right. The margin is for chance, and for other data.
RIGHT_TO_SKIP_REVIEW = 0.96
FEWEST_TO_TRUST = 50


class Chances(NamedTuple):
    """Each holds given that the ones before it do not."""

    supported: float
    contradicted: float
    unrelated: float


class Trial(NamedTuple):
    """A claim, and the chance that a judge which never saw its abstract gave it of passing."""

    chance: float
    outcome: str
    source: str
    is_near_miss: bool


@dataclass(frozen=True)
class Cutoffs:
    supported_above: float = EVEN
    trusted_above: float = 1.0
    # What the verifier's confidence must exceed, to overrule it on whether a paper is related.
    subject_right: float = 0.0

    @classmethod
    def load(cls, folder: Path | None) -> Self:
        return cls(**json.loads((folder / CUTOFFS_FILE).read_bytes())) if folder else cls()

    def save(self, folder: Path) -> None:
        (folder / CUTOFFS_FILE).write_text(json.dumps(asdict(self)) + "\n", encoding="utf-8")

    @classmethod
    def fit(cls, trials: Sequence[Trial]) -> Self:
        false: dict[tuple[str, float], list[float]] = defaultdict(list)
        for it in trials:
            if it.is_near_miss or it.outcome == CONTRADICTED:
                allowed = NEAR_MISSES_PASSED if it.is_near_miss else CONTRADICTED_PASSED
                false[it.source, allowed].append(it.chance)
        needed = [sorted(own)[-int(allowed * len(own)) - 1] for (_, allowed), own in false.items()]
        supported_above = max(needed, default=EVEN)
        with_near_misses = {it.source for it in trials if it.is_near_miss}
        twins = [it for it in trials if it.source in with_near_misses]
        trusted = max(supported_above, trusted_above(trials), trusted_above(twins))
        return cls(round(supported_above, 4), round(trusted, 4))

    def decide(self, chances: Chances) -> tuple[str, float]:
        """One of `OUTCOMES`, and the chance that it is right."""
        if chances.supported > self.supported_above:
            return SUPPORTED, chances.supported
        left = 1 - chances.supported
        if chances.contradicted > EVEN:
            return CONTRADICTED, left * chances.contradicted
        left *= 1 - chances.contradicted
        if chances.unrelated > EVEN:
            return UNRELATED, left * chances.unrelated
        return UNCERTAIN, left * (1 - chances.unrelated)


def trusted_above(trials: Sequence[Trial]) -> float:
    """The lowest chance above which enough of the claims are true. 1 if there is none."""
    lowest, right = 1.0, 0
    for count, trial in enumerate(sorted(trials, key=lambda it: -it.chance), 1):
        right += trial.outcome == SUPPORTED
        if count >= FEWEST_TO_TRUST and right >= RIGHT_TO_SKIP_REVIEW * count:
            lowest = trial.chance
    return lowest
