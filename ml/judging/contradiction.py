"""Weighing a verifier's scores, which measure likeness, against a stance model's direction."""

import math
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
SAYS_PART = 3.0
# The chance of REFUTES above which a passage contradicts. Above even, it bars `supported`.
CONTRADICTS = 0.6
EVEN = 0.5
# The best score gains the chance of SUPPORTS beyond this, and loses part of that of REFUTES.
USUAL_SUPPORT = 0.45
REFUTES_WEIGHT = 0.5
# The logistic curve from that score's lead over the verifier's cut-off to people's agreeing.
EVEN_LEAD, LEAD_SPREAD = 0.25, 0.35


@dataclass(frozen=True)
class Reading:
    """One abstract, as the verifier scored it."""

    scored: SupportPrediction
    roles: Sequence[Role]

    @property
    def scores(self) -> tuple[float, ...]:
        return self.scored.scores

    @cached_property
    def candidates(self) -> list[int]:
        """The best-scoring passages, and the best-scoring findings in case those are background."""
        scores = self.scored.scores
        ranked = sorted(range(len(scores)), key=lambda index: -scores[index])
        able = [
            index
            for index in ranked
            if scores[index] >= ON_THE_SUBJECT and self.roles[index].has_a_say
        ]
        findings = [index for index in able if self.roles[index] == Role.FINDING]
        return list(dict.fromkeys([*able[:1], *findings, *able]))[:CANDIDATES]

    def judge(self, stances: Sequence[LabelPrediction]) -> Judgement:
        """`stances` are those of the candidates."""
        heard = self._with_a_say(dict(zip(self.candidates, stances, strict=True)))
        verdict, reason, deciding, confidence = self._decide(heard)
        labels = [NOT_ENOUGH_INFO] * len(self.scored.scores)
        for index, own in heard.items():
            if own.chances[SUPPORTS] > EVEN and self.scored.scores[index] > SAYS_PART:
                labels[index] = NOT_ENOUGH_INFO if reason == CONTRADICTED else SUPPORTS
        if deciding is not None and (verdict == SUPPORTED or reason in (CONTRADICTED, DISPUTED)):
            labels[deciding] = SUPPORTS if verdict == SUPPORTED else REFUTES
        return Judgement(self.scored.scores, tuple(labels), verdict, reason, deciding, confidence)

    def _decide(
        self, heard: dict[int, LabelPrediction]
    ) -> tuple[str, str | None, int | None, float]:
        """The verdict, its reason, the deciding passage and the confidence."""
        scored = self.scored
        if not heard:
            # A question reads just like its claim, so its score is no evidence.
            if scored.verdict == SUPPORTED:
                return UNCERTAIN, None, scored.deciding, EVEN
            return scored.verdict, scored.reason, scored.deciding, scored.confidence

        against = max(heard, key=lambda index: heard[index].chances[REFUTES])
        backing = max(
            heard, key=lambda index: heard[index].chances[SUPPORTS] + scored.scores[index]
        )
        refutes = heard[against].chances[REFUTES]
        supports = max(own.chances[SUPPORTS] for own in heard.values())
        if refutes > CONTRADICTS and refutes > supports:
            return UNSUPPORTED, CONTRADICTED, against, refutes
        if refutes > CONTRADICTS:
            return UNCERTAIN, DISPUTED, against, refutes * supports

        best = scored.scores[self.candidates[0]]
        lead = best + supports - USUAL_SUPPORT - REFUTES_WEIGHT * refutes - scored.supported_above
        chance = 1 / (1 + math.exp((EVEN_LEAD - lead) / LEAD_SPREAD))
        if lead > 0 and refutes < EVEN and scored.verdict != UNSUPPORTED:
            return SUPPORTED, None, backing, chance
        if scored.verdict == SUPPORTED:
            return UNCERTAIN, None, backing, 1 - chance
        return scored.verdict, scored.reason, scored.deciding, scored.confidence

    def _with_a_say(self, stances: dict[int, LabelPrediction]) -> dict[int, LabelPrediction]:
        """What was believed beforehand counts only if no finding takes a side."""
        findings = {it: own for it, own in stances.items() if self.roles[it] == Role.FINDING}
        takes_a_side = any(own.chances[NOT_ENOUGH_INFO] < EVEN for own in findings.values())
        return findings if takes_a_side else stances
