"""The claim says that one thing causes another, and the abstract reports an association."""

import re
from collections.abc import Callable, Sequence

from ml.flags import CAUSAL_OVERSTATEMENT
from ml.judging.contradiction import Reading
from ml.judging.records import CitedClaim, Flag
from ml.judging.roles import Role
from ml.records import CAUSAL, CONDITIONAL, CORRELATIONAL, LabelPrediction, SentenceExample

# Chosen on the train and dev splits of Beyond Belief, so that the flag does not cry wolf.
SURE = 0.7
BEARS_ON_CLAIM = 3.0
# A trial may say "associated with" of an effect that it did establish.
EXPERIMENT = re.compile(r"\brandomi[sz]ed\b|\brandomly (assigned|allocated)|placebo", re.IGNORECASE)


def causal_flags(
    claims: Sequence[CitedClaim],
    readings: Sequence[Reading],
    strength: Callable[[Sequence[SentenceExample]], Sequence[LabelPrediction]],
) -> list[Flag | None]:
    findings = [_findings(*pair) for pair in zip(claims, readings, strict=True)]
    asked = [(cited.claim, *own) for cited, own in zip(claims, findings, strict=True) if own]
    texts = list(dict.fromkeys(text for own in asked for text in own))
    found = strength([SentenceExample(text) for text in texts])
    chances = {text: own.chances for text, own in zip(texts, found, strict=True)}
    return [
        _overstatement(cited.claim, own, chances) if own else None
        for cited, own in zip(claims, findings, strict=True)
    ]


def _findings(cited: CitedClaim, reading: Reading) -> list[str]:
    """The findings that bear on the claim, best first. None at all for an experiment."""
    record = (cited.paper.title, *cited.paper.publication_types)
    own_words = [
        text for text, role in zip(cited.passages, reading.roles, strict=True) if role.is_own_work
    ]
    # The last sentence often calls for the trial that this study was not.
    if any(map(EXPERIMENT.search, (*record, *own_words[:-1]))):
        return []
    return [
        cited.passages[index]
        for index in reading.candidates
        if reading.roles[index] == Role.FINDING and reading.scored.scores[index] > BEARS_ON_CLAIM
    ]


def _overstatement(
    claim: str, findings: Sequence[str], chances: dict[str, dict[str, float]]
) -> Flag | None:
    says_cause = any(chances[it][CAUSAL] + chances[it][CONDITIONAL] > 0.5 for it in findings)
    associations = [text for text in findings if chances[text][CORRELATIONAL] > SURE]
    if chances[claim][CAUSAL] <= SURE or says_cause or not associations:
        return None
    detail = "The claim states a cause, but the abstract reports an association."
    return Flag(CAUSAL_OVERSTATEMENT, detail, claim, associations[0])
