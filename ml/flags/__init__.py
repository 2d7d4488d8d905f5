"""Warnings beside a verdict. The rules are slow to import, so only their kinds are here."""

from collections.abc import Iterable

from ml.flags.kinds import (
    ANIMAL_STUDY,
    BLOCKING,
    CAUSAL_OVERSTATEMENT,
    NUMBER_MISMATCH,
    PREPRINT,
    RETRACTED,
)
from ml.verdicts import SUPPORTED

__all__ = [
    "ANIMAL_STUDY",
    "BLOCKING",
    "CAUSAL_OVERSTATEMENT",
    "NUMBER_MISMATCH",
    "PREPRINT",
    "RETRACTED",
    "holds_back",
]


def holds_back(verdict: str, kinds: Iterable[str]) -> bool:
    """Whether these flags turn a model's verdict into `uncertain`."""
    return verdict == SUPPORTED and not BLOCKING.isdisjoint(kinds)
