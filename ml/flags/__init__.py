"""Warnings beside a verdict. They are raised outside any judge, and hold for all of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from ml.flags.absolute import absolute_risk
from ml.flags.animals import animal_study
from ml.flags.causal import causal_flags, cause_from_link, has_findings
from ml.flags.design import design_mismatch
from ml.flags.kinds import (
    ANIMAL_STUDY,
    BLOCKING,
    CAUSAL_OVERSTATEMENT,
    NUMBER_MISMATCH,
    PREPRINT,
    RETRACTED,
)
from ml.flags.numbers import number_mismatch
from ml.flags.overstated import overstated
from ml.flags.population import population_mismatch
from ml.flags.publication import preprint, retracted, study_type
from ml.judging.records import Ask, CitedClaim, Flag, Judgement, PaperFacts
from ml.records import STRENGTH, SUPPORTS
from ml.verdicts import SUPPORTED, UNCERTAIN

__all__ = [
    "ANIMAL_STUDY",
    "BLOCKING",
    "CAUSAL_OVERSTATEMENT",
    "NUMBER_MISMATCH",
    "PREPRINT",
    "RETRACTED",
    "evidence_flags",
    "flag_all",
    "holds_back",
    "record_flags",
    "rule_flags",
    "study_type",
    "with_flags",
]

RULES = (
    retracted,
    cause_from_link,
    animal_study,
    population_mismatch,
    number_mismatch,
    absolute_risk,
    design_mismatch,
    overstated,
    preprint,
)


def holds_back(verdict: str, kinds: Iterable[str]) -> bool:
    """Whether these flags turn a model's verdict into `uncertain`."""
    return verdict == SUPPORTED and not BLOCKING.isdisjoint(kinds)


def with_flags(judgement: Judgement, flags: Sequence[Flag]) -> Judgement:
    judgement = replace(judgement, flags=(*flags, *judgement.flags))
    if holds_back(judgement.verdict, (flag.kind for flag in judgement.flags)):
        doubt = 1 - judgement.confidence
        return replace(judgement, verdict=UNCERTAIN, confidence=doubt, is_trusted=False)
    return judgement


def flag_all(
    claims: Sequence[CitedClaim], judgements: Sequence[Judgement], ask: Ask
) -> list[Judgement]:
    overstatements = causal_flags(claims, judgements, partial(ask, STRENGTH))
    flagged = []
    for cited, judgement, causal in zip(claims, judgements, overstatements, strict=True):
        flags = evidence_flags(cited, judgement) if cited.is_retrieved else rule_flags(cited)
        if causal and all(flag.kind != causal.kind for flag in flags):
            flags.append(causal)
        if has_findings(cited, judgement.scores):
            judgement = replace(judgement, read_by=(*judgement.read_by, STRENGTH))
        flagged.append(with_flags(judgement, flags))
    return flagged


def rule_flags(cited: CitedClaim) -> list[Flag]:
    """The flags that need no model."""
    return [flag for rule in RULES if cited.claim.strip() and (flag := rule(cited))]


def evidence_flags(claim: CitedClaim, vote: Judgement) -> list[Flag]:
    """For retrieved passages. A like event passes for the same one, but its figures differ."""
    stances = zip(claim.passages, vote.stances, strict=True)
    backing = tuple(text for text, stance in stances if stance == SUPPORTS)
    flag = number_mismatch(replace(claim, passages=backing), "the evidence for it")
    return [flag] if flag else []


def record_flags(claim: str, paper: PaperFacts) -> list[Flag]:
    """The flags that need no abstract either."""
    cited = CitedClaim(claim, (), paper=paper)
    return [flag for rule in (retracted, preprint) if (flag := rule(cited))]
