"""Warnings beside a verdict."""

from ml.flags.animals import animal_study
from ml.flags.kinds import (
    ANIMAL_STUDY,
    BLOCKING,
    CAUSAL_OVERSTATEMENT,
    NUMBER_MISMATCH,
    PREPRINT,
    RETRACTED,
)
from ml.flags.numbers import number_mismatch
from ml.flags.publication import preprint, retracted, study_type
from ml.judging.records import CitedClaim, Flag, PaperFacts

__all__ = [
    "ANIMAL_STUDY",
    "BLOCKING",
    "CAUSAL_OVERSTATEMENT",
    "NUMBER_MISMATCH",
    "PREPRINT",
    "RETRACTED",
    "record_flags",
    "rule_flags",
    "study_type",
]


def rule_flags(cited: CitedClaim) -> list[Flag]:
    """The flags that need no model."""
    rules = (retracted, animal_study, number_mismatch, preprint)
    return [flag for rule in rules if (flag := rule(cited))]


def record_flags(claim: str, paper: PaperFacts) -> list[Flag]:
    """The flags that need no abstract either."""
    cited = CitedClaim(claim, (), paper=paper)
    return [flag for rule in (retracted, preprint) if (flag := rule(cited))]
