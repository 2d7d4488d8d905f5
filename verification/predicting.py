"""The JSON lines that `factcheck predict` reads and writes."""

import json
from collections.abc import Iterator
from typing import Any

from corpus.reading import abstract_passages
from jobs.errors import UserError
from ml.records import Example, Prediction, SpanExample, SpanPrediction, SupportExample
from verification.models import Task


def read_examples(task: str, text: str) -> Iterator[Example]:
    # Not `splitlines`, which also breaks at characters that JSON allows inside a string.
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if not isinstance(row, dict):
                raise UserError("it must be a JSON object")
            yield _span_example(row) if task == Task.SPANS else _support_example(row)
        except (ValueError, RecursionError) as error:
            raise UserError(
                f"Line {number} is not JSON ({error}). Give one object a line."
            ) from error
        except UserError as error:
            raise UserError(f"Line {number}: {error}.") from error


def as_record(prediction: Prediction) -> dict[str, Any]:
    confidence = round(prediction.confidence, 4)
    if isinstance(prediction, SpanPrediction):
        return {"spans": prediction.spans, "confidence": confidence}
    return {
        "scores": [round(score, 4) for score in prediction.scores],
        "verdict": prediction.verdict,
        "reason": prediction.reason,
        "flags": prediction.flags,
        "deciding": prediction.deciding,
        "confidence": confidence,
    }


def _span_example(row: dict[str, Any]) -> SpanExample:
    text = _string(row, "text")
    match row.get("link"):
        case [int(start), int(end)] if 0 <= start <= end <= len(text):
            return SpanExample(text, (start, end))
    raise UserError(f"“link” must be [start, end], within the text's {len(text)} characters")


def _support_example(row: dict[str, Any]) -> SupportExample:
    claim = _string(row, "claim")
    match row.get("abstract"):
        case str(whole):
            return SupportExample(claim, tuple(part.text for part in abstract_passages(whole)))
        case list(sentences) if all(isinstance(sentence, str) for sentence in sentences):
            return SupportExample(claim, tuple(sentences))
    raise UserError("“abstract” must be a list of sentences")


def _string(row: dict[str, Any], key: str) -> str:
    if not isinstance(value := row.get(key), str):
        raise UserError(f"“{key}” is missing, or is not a string")
    return value
