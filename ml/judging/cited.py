"""The verdict on a cited claim: the verifier's scores, checked for contradiction and flags."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ml.flags import BLOCKING, rule_flags
from ml.flags.causal import causal_flags
from ml.judging.contradiction import Reading
from ml.judging.records import CitedClaim, Flag, Judgement
from ml.judging.roles import roles_of
from ml.records import EvidenceExample, SupportExample
from ml.verdicts import SUPPORTED, UNCERTAIN, UNCHECKED

Predict = Callable[[Sequence[Any]], Sequence[Any]]


@dataclass(frozen=True)
class Panel:
    """The `predict` of each model that has a say."""

    support: Predict
    stance: Predict
    strength: Predict


def judge_cited(claims: Sequence[CitedClaim], panel: Panel) -> list[Judgement]:
    scored = panel.support([SupportExample(it.claim, it.passages) for it in claims])
    readings = [
        Reading(own, roles_of(cited.passages, cited.sections))
        for cited, own in zip(claims, scored, strict=True)
    ]
    asked = [
        EvidenceExample(cited.claim, tuple(cited.passages[it] for it in reading.candidates))
        for cited, reading in zip(claims, readings, strict=True)
    ]
    answered = iter(panel.stance([example for example in asked if example.passages]))
    stances = [next(answered).passages if example.passages else () for example in asked]
    overstatements = causal_flags(claims, readings, panel.strength)
    return [
        _flagged(reading.judge(own), cited, causal)
        for cited, reading, own, causal in zip(
            claims, readings, stances, overstatements, strict=True
        )
    ]


def _flagged(judgement: Judgement, cited: CitedClaim, causal: Flag | None) -> Judgement:
    flags = rule_flags(cited) if cited.claim.strip() else []
    if causal and judgement.verdict != UNCHECKED:
        flags = [*flags, causal]
    return with_flags(judgement, flags)


def with_flags(judgement: Judgement, flags: Sequence[Flag]) -> Judgement:
    judgement = replace(judgement, flags=tuple(flags))
    if judgement.verdict == SUPPORTED and any(flag.kind in BLOCKING for flag in flags):
        return replace(judgement, verdict=UNCERTAIN, confidence=1 - judgement.confidence)
    return judgement
