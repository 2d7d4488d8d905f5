import csv
import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

from ml.datasets import beyond_belief, climate_fever, judged, science, sentences
from ml.datasets.catalogue import dataset_named
from ml.datasets.fever import fever_stances
from ml.errors import ModelError
from ml.records import (
    CHECKWORTHY,
    JUDGE,
    SELECTION,
    SPANS,
    STANCE,
    STRENGTH,
    SUPPORT,
    Example,
    ParaphrasedPair,
    SpanExample,
)

SPLITS = ("train", "dev", "test")
READERS: dict[tuple[str, str], Callable[[str, Path], list[Any]]] = {
    ("beyond_belief", SPANS): beyond_belief.spans,
    ("beyond_belief", SUPPORT): beyond_belief.support,
    ("beyond_belief", JUDGE): judged.beyond_belief_claims,
    ("check_covid", JUDGE): judged.check_covid,
    ("near_misses", JUDGE): judged.near_misses,
    ("scifact", JUDGE): judged.scifact,
    ("climate_fever", SELECTION): climate_fever.selections,
    ("climate_fever", STANCE): climate_fever.stances,
    ("claimbuster", CHECKWORTHY): sentences.claimbuster,
    ("fever", STANCE): fever_stances,
    ("scifact", STANCE): science.scifact_stances,
    ("healthver", STANCE): science.healthver_stances,
    ("causal_strength", STRENGTH): sentences.strengths,
}


def load(name: str, task: str, split: str, data_dir: Path) -> list[Any]:
    """One split of a data set, as the example records of `task`."""
    dataset = dataset_named(name)
    if task not in dataset.tasks:
        raise ModelError(f"{dataset.title} has no examples for {task}. Choose another data set.")
    if split not in SPLITS:
        raise ModelError(f"There is no split {split!r}. Choose from: {', '.join(SPLITS)}.")
    try:
        return READERS[name, task](split, data_dir)
    except (ValueError, LookupError, TypeError, csv.Error) as error:
        raise ModelError(
            f"The files of {dataset.title} in {data_dir} are not as they were published "
            f"({error!r}). Fetch the data set again."
        ) from error


def digest(examples: Iterable[Example | ParaphrasedPair]) -> str:
    """A fingerprint of the examples' content, whatever their order."""
    rows = sorted(json.dumps(astuple(example)) for example in examples)
    return hashlib.sha256("\n".join(rows).encode()).hexdigest()


def single_link(examples: Sequence[SpanExample]) -> list[SpanExample]:
    """The sentences that occur once. One with several links occurs once for each."""
    counts = Counter(example.text for example in examples)
    return [example for example in examples if counts[example.text] == 1]
