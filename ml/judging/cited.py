"""The panel's verdict on cited claims, for a program that holds the three models itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ml.judging.judges import judge_claims
from ml.judging.records import CitedClaim, Judgement

Predict = Callable[[Sequence[Any]], Sequence[Any]]


@dataclass(frozen=True)
class Panel:
    """The `predict` of each model that has a say."""

    support: Predict
    stance: Predict
    strength: Predict

    def ask(self, task: str, examples: Sequence[Any]) -> Sequence[Any]:
        predict: Predict = getattr(self, task)
        return predict(examples)


def judge_cited(claims: Sequence[CitedClaim], panel: Panel) -> list[Judgement]:
    return judge_claims(claims, "panel", panel.ask)
