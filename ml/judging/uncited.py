"""A claim that cites nothing: which retrieved passages count, and the verdict from them."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import TypeVar

from ml.flags.raising import evidence_flags, with_flags
from ml.judging.records import Ask, CitedClaim, Judgement
from ml.records import (
    NOT_ENOUGH_INFO,
    REFUTES,
    STANCE,
    SUPPORTS,
    YES,
    EvidenceExample,
    EvidencePrediction,
    LabelPrediction,
)
from ml.verdicts import CONTRADICTED, DISPUTED, SUPPORTED, UNCERTAIN, UNRELATED, UNSUPPORTED
from ml.voting import DISPUTED_LABEL, contribution, four_way_label

Found = TypeVar("Found")

# As many as CLIMATE-FEVER gives a claim, which is what the stance model's vote is fitted to.
MOST_EVIDENCE = 5
# For each label of a claim: its verdict, the reason, and the stance whose best passage decides.
OUTCOMES = {
    SUPPORTS: (SUPPORTED, None, SUPPORTS),
    REFUTES: (UNSUPPORTED, CONTRADICTED, REFUTES),
    DISPUTED_LABEL: (UNCERTAIN, DISPUTED, REFUTES),
    NOT_ENOUGH_INFO: (UNCERTAIN, None, SUPPORTS),
}


def best_accepted(passages: Sequence[Found], prediction: EvidencePrediction) -> list[Found]:
    judged = zip(passages, prediction.passages, strict=True)
    accepted = {passage: own.chances[YES] for passage, own in judged if own.label == YES}
    return sorted(accepted, key=lambda passage: -accepted[passage])[:MOST_EVIDENCE]


def voted(claims: Sequence[CitedClaim], ask: Ask) -> list[Judgement]:
    found = ask(STANCE, [EvidenceExample(it.as_asserted, it.passages) for it in claims])
    return [replace(_vote(prediction), read_by=(STANCE,)) for prediction in found]


def judge_uncited(example: EvidenceExample, prediction: EvidencePrediction) -> Judgement:
    """The vote on a stance model's prediction, with its flags."""
    vote = _vote(prediction)
    return with_flags(vote, evidence_flags(CitedClaim(example.claim, example.passages), vote))


def _vote(prediction: EvidencePrediction) -> Judgement:
    """By CLIMATE-FEVER's own rule, so that mixed evidence is never `supported`."""
    passages = prediction.passages
    if not passages:
        return Judgement((), (), UNSUPPORTED, UNRELATED, None, 0.0, contribution=0.0)
    label = four_way_label(prediction.labels)
    verdict, reason, stance = OUTCOMES[label]
    deciding = max(
        range(len(passages)),
        key=lambda index: (passages[index].label == stance, passages[index].chances[stance]),
    )
    return Judgement(
        scores=tuple(map(_score, passages)),
        stances=prediction.labels,
        verdict=verdict,
        reason=reason,
        deciding=deciding,
        confidence=_chances(passages)[label],
        contribution=contribution(prediction),
    )


def _score(passage: LabelPrediction) -> float:
    """The stance on the raters' scale. A passage that was selected is at least on the subject."""
    if passage.label == REFUTES:
        return 2.0
    chance = passage.chances[SUPPORTS]
    return 4.0 + chance if passage.label == SUPPORTS else 2.0 + 2 * chance


def _chances(passages: tuple[LabelPrediction, ...]) -> dict[str, float]:
    """The chance of each label of the claim, if the passages were judged independently."""
    neither = prod(it.chances[NOT_ENOUGH_INFO] for it in passages)
    supports = prod(1 - it.chances[REFUTES] for it in passages) - neither
    refutes = prod(1 - it.chances[SUPPORTS] for it in passages) - neither
    both = max(1 - neither - supports - refutes, 0.0)
    return {SUPPORTS: supports, REFUTES: refutes, NOT_ENOUGH_INFO: neither, DISPUTED_LABEL: both}
