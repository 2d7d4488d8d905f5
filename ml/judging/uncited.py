"""The verdict on a claim from the stances of the evidence that was retrieved for it."""

from math import prod

from ml.judging.records import Judgement
from ml.records import NOT_ENOUGH_INFO, REFUTES, SUPPORTS, EvidencePrediction, LabelPrediction
from ml.verdicts import CONTRADICTED, DISPUTED, SUPPORTED, UNCERTAIN, UNRELATED, UNSUPPORTED
from ml.voting import DISPUTED_LABEL, contribution, four_way_label

# For each label of a claim: its verdict, the reason, and the stance whose best passage decides.
OUTCOMES = {
    SUPPORTS: (SUPPORTED, None, SUPPORTS),
    REFUTES: (UNSUPPORTED, CONTRADICTED, REFUTES),
    DISPUTED_LABEL: (UNCERTAIN, DISPUTED, REFUTES),
    NOT_ENOUGH_INFO: (UNCERTAIN, None, SUPPORTS),
}


def judge_uncited(prediction: EvidencePrediction) -> Judgement:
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
    return (4.0 if passage.label == SUPPORTS else 3.0) + passage.chances[SUPPORTS]


def _chances(passages: tuple[LabelPrediction, ...]) -> dict[str, float]:
    """The chance of each label of the claim, if the passages were judged independently."""
    neither = prod(it.chances[NOT_ENOUGH_INFO] for it in passages)
    supports = prod(1 - it.chances[REFUTES] for it in passages) - neither
    refutes = prod(1 - it.chances[SUPPORTS] for it in passages) - neither
    both = max(1 - neither - supports - refutes, 0.0)
    return {SUPPORTS: supports, REFUTES: refutes, NOT_ENOUGH_INFO: neither, DISPUTED_LABEL: both}
