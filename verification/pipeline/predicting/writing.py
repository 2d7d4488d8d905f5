"""From examples to output lines."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from ml.judging.records import CitedClaim, Judgement
from ml.judging.uncited import judge_uncited
from ml.papers import ABSTRACT, FULL_TEXT
from ml.records import (
    YES,
    EvidenceExample,
    EvidencePrediction,
    LabelPrediction,
    SpanPrediction,
)
from ml.voting import majority_label
from verification.models import Task
from verification.registry.active import ActiveModels

Row = dict[str, Any]
DIGITS = 4


def predict_rows(task: str, examples: Sequence[Any], models: ActiveModels) -> Iterator[Row]:
    if task in (Task.SUPPORT, Task.JUDGE):
        return map(_support_row, examples, models.judge(examples))
    found = models.predict(task, examples)
    return map(_stance_row, examples, found) if task == Task.STANCE else map(WRITERS[task], found)


def _spans_row(found: SpanPrediction) -> Row:
    return {"spans": found.spans, "confidence": round(found.confidence, DIGITS)}


def _support_row(cited: CitedClaim, found: Judgement) -> Row:
    count = len(cited.passages)
    scores = [round(score, DIGITS) for score in found.scores]
    is_on_body = found.deciding is not None and found.deciding >= count
    return {
        "scores": scores[:count],
        "verdict": found.verdict,
        "reason": found.reason,
        "flags": [asdict(flag) for flag in found.flags],
        "stances": found.stances[:count],
        "deciding": None if is_on_body else found.deciding,
        "read": FULL_TEXT if found.from_body else ABSTRACT,
        "body": [
            {
                "text": cited.body[number].text,
                "section": cited.body[number].section,
                "score": scores[place],
                "stance": found.stances[place],
                "deciding": place == found.deciding,
            }
            for place, number in enumerate(found.from_body, count)
        ],
        "confidence": round(found.confidence, DIGITS),
        "trusted": found.is_trusted,
    }


def _checkworthy_row(found: LabelPrediction) -> Row:
    return {"score": round(found.chances[YES], DIGITS)}


def _selection_row(found: EvidencePrediction) -> Row:
    return {"scores": [round(passage.chances[YES], DIGITS) for passage in found.passages]}


def _stance_row(example: EvidenceExample, found: EvidencePrediction) -> Row:
    judgement = judge_uncited(example, found)
    return {
        "labels": found.labels,
        "label": majority_label(found.labels),
        "chances": [_chances(passage) for passage in found.passages],
        "verdict": judgement.verdict,
        "reason": judgement.reason,
        "flags": [asdict(flag) for flag in judgement.flags],
        "contribution": round(judgement.contribution or 0.0, DIGITS),
    }


def _strength_row(found: LabelPrediction) -> Row:
    return {"label": found.label, "chances": _chances(found)}


def _chances(found: LabelPrediction) -> dict[str, float]:
    return {label: round(chance, DIGITS) for label, chance in found.chances.items()}


WRITERS: dict[str, Callable[[Any], Row]] = {
    Task.SPANS: _spans_row,
    Task.CHECKWORTHY: _checkworthy_row,
    Task.SELECTION: _selection_row,
    Task.STRENGTH: _strength_row,
}
