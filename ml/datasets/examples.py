import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

from ml.datasets.catalogue import dataset_named, file_of
from ml.datasets.formats import parse_span_columns, parse_support_pairs, read_lines
from ml.errors import ModelError
from ml.records import SPANS, SUPPORT, Example, SpanExample, SupportExample
from ml.verdicts import rated_verdict

SPLITS = ("train", "dev", "test")
PUBLISHED_VERDICTS = "support/evaluate_dict.json"
READERS: dict[str, tuple[str, Callable[[Iterable[str]], Iterable[Example]]]] = {
    SPANS: ("spans/{split}.txt", parse_span_columns),
    SUPPORT: ("support/{split}.tsv", parse_support_pairs),
}


def load(name: str, task: str, split: str, data_dir: Path) -> list[Any]:
    """One split of a data set, as the example records of `task`."""
    dataset = dataset_named(name)
    if task not in dataset.tasks:
        raise ModelError(f"{dataset.title} has no examples for {task}. Choose another data set.")
    if split not in SPLITS:
        raise ModelError(f"There is no split {split!r}. Choose from: {', '.join(SPLITS)}.")
    pattern, parse = READERS[task]
    file = file_of(name, pattern.format(split=split), data_dir)
    lines = read_lines(file)
    try:
        examples: list[Any] = list(parse(lines))
    except ModelError as error:
        raise ModelError(f"{file}: {error}") from error
    if (name, task, split) == ("beyond_belief", SUPPORT, "test"):
        return _with_published_verdicts(examples, file_of(name, PUBLISHED_VERDICTS, data_dir))
    return examples


def _with_published_verdicts(examples: list[SupportExample], file: Path) -> list[SupportExample]:
    """Zuo et al. judge verdicts by a second set of scores, which changes 7 of the 82."""
    try:
        abstracts = json.loads(file.read_bytes())["file_score"]
        return [
            replace(example, verdict=rated_verdict(scores))
            for example, scores in zip(examples, abstracts, strict=True)
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(
            f"{file} does not list the scores of each test claim. Fetch the data set again."
        ) from error


def digest(examples: Iterable[Example]) -> str:
    """A fingerprint of the examples' content, whatever their order."""
    rows = sorted(json.dumps(astuple(example)) for example in examples)
    return hashlib.sha256("\n".join(rows).encode()).hexdigest()


def single_link(examples: Sequence[SpanExample]) -> list[SpanExample]:
    """The sentences that occur once. One with several links occurs once for each."""
    counts = Counter(example.text for example in examples)
    return [example for example in examples if counts[example.text] == 1]
