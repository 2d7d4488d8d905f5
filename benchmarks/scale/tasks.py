"""Generated tasks in Label Studio's JSON, which both tools import."""

import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from corpus.files.writing import json_array_chunks

Json = dict[str, Any]

OVERLAP = 3
AUTHORS = [f"author{number}@example.org" for number in range(OVERLAP)]
ANCHOR = "a recent study"
DISPUTED_SHARE = 0.1
CAUSES = ("Coffee", "Heat", "Smoke", "Walking", "Night work", "Salt", "Sleep loss", "Noise")
EFFECTS = ("asthma", "stroke", "dementia", "diabetes", "migraine", "heart disease", "gout")


def claim_end(text: str) -> int:
    return text.index(",")


def marked(text: str, end: int) -> list[Json]:
    """The result of an annotation that marks the text up to `end` as its claim."""
    value = {"start": 0, "end": end, "text": text[:end], "labels": ["Claim"]}
    return [{"id": "c", "from_name": "label", "to_name": "text", "type": "labels", "value": value}]


def write_answered(path: Path, count: int) -> None:
    _write(path, (_task(number, OVERLAP) for number in range(count)))


def write_open(path: Path, count: int, *, first: int) -> None:
    """Tasks with 0, 1 and 2 answers in turn, so that one new answer in three settles its item."""
    _write(path, (_task(number, number % OVERLAP) for number in range(first, first + count)))


def _write(path: Path, tasks: Iterable[Json]) -> None:
    with path.open("wb") as file:
        file.writelines(json_array_chunks(tasks))


def _task(number: int, answers: int) -> Json:
    draw = random.Random(number)
    text = (
        f"{draw.choice(CAUSES)} raises the risk of {draw.choice(EFFECTS)} by "
        f"{draw.randint(2, 90)}% in older adults, according to {ANCHOR} of {number + 100} people "
        f"who were followed for {draw.randint(2, 30)} years."
    )
    ends = [claim_end(text)] * OVERLAP
    if draw.random() < DISPUTED_SHARE:
        ends[-1] = text.index(" in older")
    return {
        "data": {"text": text, "anchor": ANCHOR, "url": f"https://doi.org/10.5555/{number}"},
        "annotations": [
            {
                "completed_by": {"email": author},
                "lead_time": draw.randint(4, 40),
                "result": marked(text, end),
            }
            for author, end in zip(AUTHORS[:answers], ends, strict=False)
        ],
    }
