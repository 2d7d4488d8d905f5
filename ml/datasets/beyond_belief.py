"""Beyond Belief, with its published splits."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from ml.datasets.catalogue import file_of
from ml.datasets.formats import parse_span_columns, parse_support_pairs, read_lines
from ml.errors import ModelError
from ml.records import SpanExample, SupportExample
from ml.verdicts import rated_verdict

NAME = "beyond_belief"
Parsed = TypeVar("Parsed")


def spans(split: str, data_dir: Path) -> list[SpanExample]:
    return _parsed(file_of(NAME, f"spans/{split}.txt", data_dir), parse_span_columns)


def support(split: str, data_dir: Path) -> list[SupportExample]:
    examples = _parsed(file_of(NAME, f"support/{split}.tsv", data_dir), parse_support_pairs)
    if split != "test":
        return examples
    return _with_published_verdicts(examples, file_of(NAME, "support/evaluate_dict.json", data_dir))


def _parsed(file: Path, parse: Callable[[Iterable[str]], Iterable[Parsed]]) -> list[Parsed]:
    lines = read_lines(file)
    try:
        return list(parse(lines))
    except ModelError as error:
        raise ModelError(f"{file}: {error}") from error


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
