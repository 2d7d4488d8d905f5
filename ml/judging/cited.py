"""The verdict on a cited claim: the verifier's scores, checked for contradiction and flags."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ml.flags import BLOCKING, rule_flags
from ml.judging.records import CitedClaim, Judgement
from ml.records import NOT_ENOUGH_INFO, SUPPORTS, SupportExample
from ml.verdicts import SUPPORTED, UNCERTAIN

Predict = Callable[[Sequence[Any]], Sequence[Any]]


@dataclass(frozen=True)
class Panel:
    """The `predict` of each model that has a say."""

    support: Predict
    stance: Predict
    strength: Predict


def judge_cited(claims: Sequence[CitedClaim], panel: Panel) -> list[Judgement]:
    scored = panel.support([SupportExample(it.claim, it.passages) for it in claims])
    found = []
    for cited, own in zip(claims, scored, strict=True):
        flags = tuple(rule_flags(cited))
        blocked = own.verdict == SUPPORTED and any(flag.kind in BLOCKING for flag in flags)
        stances = tuple(SUPPORTS if score >= 4 else NOT_ENOUGH_INFO for score in own.scores)
        verdict = UNCERTAIN if blocked else own.verdict
        found.append(
            Judgement(own.scores, stances, verdict, own.reason, own.deciding, own.confidence, flags)
        )
    return found
