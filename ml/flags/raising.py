"""Raising the flags. That is done once, outside any judge, so they hold for all of them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ml.flags import holds_back
from ml.flags.absolute import absolute_risk
from ml.flags.animals import animal_study
from ml.flags.causal import causal_flags, cause_from_link, has_findings
from ml.flags.design import design_mismatch
from ml.flags.numbers import number_mismatch
from ml.flags.overstated import overstated
from ml.flags.population import population_mismatch
from ml.flags.publication import preprint, retracted
from ml.judging.records import Ask, CitedClaim, Flag, Judgement
from ml.records import STRENGTH, SUPPORTS
from ml.verdicts import UNCERTAIN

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
