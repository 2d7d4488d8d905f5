"""Weighing a verifier's scores, which measure likeness, against a stance model's direction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ml.judging.records import Judgement
from ml.judging.roles import Role
from ml.records import (
    NOT_ENOUGH_INFO,
    REFUTES,
    SUPPORTS,
    LabelPrediction,
    SupportPrediction,
)
from ml.verdicts import CONTRADICTED, DISPUTED, SUPPORTED, UNCERTAIN, UNSUPPORTED

# All of these were chosen on the train and dev splits of Beyond Belief, and the dev splits of
# SciFact and HealthVer. The stance model is slow, so it reads only the passages that can decide.
CANDIDATES = 3
ON_THE_SUBJECT = 2.0
# The chance of REFUTES above which a passage contradicts, and above which it casts doubt.
CONTRADICTS = 0.5
DOUBTS = 0.3
# The chance of SUPPORTS above which a passage settles a claim that its score alone would not.
ENTAILS = 0.85
ENTAILING_SCORE = 3.3


@dataclass(frozen=True)
class Reading:
    """One abstract, as the verifier scored it."""

    scored: SupportPrediction
    roles: Sequence[Role]

    @cached_property
    def candidates(self) -> list[int]:
        """The best-scoring passages, and the best-scoring findings in case those are background."""
        scores = self.scored.scores
        ranked = sorted(range(len(scores)), key=lambda index: -scores[index])
        able = [
            index
            for index in ranked
            if scores[index] >= ON_THE_SUBJECT and self.roles[index] != Role.QUESTION
        ]
        findings = [index for index in able if self.roles[index] == Role.FINDING]
        return list(dict.fromkeys([*able[:1], *findings, *able]))[:CANDIDATES]

    def judge(self, stances: Sequence[LabelPrediction]) -> Judgement:
        """`stances` are those of the candidates."""
        scored = self.scored
        chances = {it: own.chances for it, own in zip(self.candidates, stances, strict=True)}
        heard = self._with_a_say(chances)
        against = max(heard, key=lambda index: chances[index][REFUTES], default=None)
        backing = max(heard, key=lambda index: chances[index][SUPPORTS], default=None)
        refutes = 0.0 if against is None else chances[against][REFUTES]
        supports = 0.0 if backing is None else chances[backing][SUPPORTS]

        def judgement(
            verdict: str, reason: str | None, deciding: int | None, confidence: float
        ) -> Judgement:
            labels = [NOT_ENOUGH_INFO] * len(scored.scores)
            for index in heard:
                if chances[index][SUPPORTS] > CONTRADICTS and reason != CONTRADICTED:
                    labels[index] = SUPPORTS
            if deciding is not None and verdict == SUPPORTED:
                labels[deciding] = SUPPORTS
            if deciding is not None and reason in (CONTRADICTED, DISPUTED):
                labels[deciding] = REFUTES
            return Judgement(scored.scores, tuple(labels), verdict, reason, deciding, confidence)

        if refutes > CONTRADICTS and supports < min(refutes, ENTAILS):
            return judgement(UNSUPPORTED, CONTRADICTED, against, refutes)
        if refutes > CONTRADICTS:
            return judgement(UNCERTAIN, DISPUTED, against, refutes * supports)
        is_entailed = (
            backing is not None and supports > ENTAILS and scored.scores[backing] > ENTAILING_SCORE
        )
        is_alike = scored.verdict == SUPPORTED
        if not (is_entailed or is_alike):
            return judgement(scored.verdict, scored.reason, scored.deciding, scored.confidence)
        # A question reads just like its claim, so its score is no evidence.
        only_asks = scored.deciding not in chances and supports <= CONTRADICTS
        if refutes > DOUBTS or only_asks:
            return judgement(UNCERTAIN, None, backing or scored.deciding, 1 - supports)
        deciding = backing if supports > CONTRADICTS else scored.deciding
        confidence = (scored.confidence + supports) / 2 if is_alike else supports / 2
        return judgement(SUPPORTED, None, deciding, confidence)

    def _with_a_say(self, chances: dict[int, dict[str, float]]) -> list[int]:
        """What was believed beforehand counts only if no finding takes a side."""
        findings = [index for index in chances if self.roles[index] == Role.FINDING]
        if any(chances[index][NOT_ENOUGH_INFO] < 0.5 for index in findings):
            return findings
        return list(chances)
