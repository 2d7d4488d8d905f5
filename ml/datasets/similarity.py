"""Sentence similarity sets, for the stages that may come before a verifier's own training."""

import csv
from pathlib import Path
from typing import NamedTuple

from ml.datasets.catalogue import file_of
from ml.datasets.formats import parse_number, read_lines
from ml.errors import ModelError
from ml.records import HIGHEST_SCORE, LOWEST_SCORE


class Pair(NamedTuple):
    first: str
    second: str
    score: float


def stage_pairs(stage: str, data_dir: Path, medical_file: str = "") -> list[Pair]:
    """The training pairs of an earlier stage. A relative `medical_file` is under `data_dir`."""
    if stage == "stsb":
        return read_similarity(file_of("stsb", "stsb-en-train.csv", data_dir))
    if stage != "medical":
        raise ModelError(f"There is no stage {stage!r}. Choose from: stsb, medical.")
    if not medical_file:
        raise ModelError(
            "The medical stage needs a similarity set that you supply, such as MedSTS. Set "
            "medical_file to a CSV or TSV file of two sentences and a score, or run "
            "`factcheck fetch_dataset biosses` and set it to biosses/train.tsv."
        )
    return read_similarity(data_dir / Path(medical_file).expanduser())


def read_similarity(path: Path) -> list[Pair]:
    """Rows that end in two sentences and a score, with the scores stretched onto 1-5."""
    lines = read_lines(path)
    if "\t" in lines[0]:
        rows = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    else:
        rows = csv.reader(lines)
    pairs = []
    for row in filter(any, rows):
        score = parse_number(row[-1])
        if score is not None and len(row) >= 3:
            pairs.append(Pair(row[-3], row[-2], score))
        elif rows.line_num > 1:
            raise ModelError(
                f"{path}: line {rows.line_num} does not end in two sentences and a score. "
                "Mend or remove that line."
            )
    scores = {pair.score for pair in pairs}
    if len(scores) < 2:
        raise ModelError(f"{path} has nothing to learn from. Give pairs with different scores.")
    low = min(scores)
    stretch = (HIGHEST_SCORE - LOWEST_SCORE) / (max(scores) - low)
    return [pair._replace(score=LOWEST_SCORE + (pair.score - low) * stretch) for pair in pairs]
