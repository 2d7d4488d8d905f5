"""Reading the files of public data sets, and the formats of Zuo et al. (2022)."""

import csv
import hashlib
import json
import logging
import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from ml.encodings import UNICODE, likeliest_encoding
from ml.errors import ModelError
from ml.records import HIGHEST_SCORE, LOWEST_SCORE, Span, SpanExample, SupportExample

logger = logging.getLogger(__name__)

Row = tuple[int, list[str]]


def read_lines(path: Path) -> list[str]:
    """The lines of a text file, in whichever of the usual encodings it was saved."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise ModelError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    encoding = likeliest_encoding(content)
    text = content.decode(encoding).removeprefix("\ufeff")
    if "\0" in text:
        raise ModelError(f"{path} is not a text file. Save it as UTF-8 text.")
    if encoding not in UNICODE:
        logger.warning("%s was read as %s. If that is wrong, save it as UTF-8.", path, encoding)
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read_json_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in read_lines(path) if line.strip()]


def read_csv(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(f"{line}\n" for line in read_lines(path)))


def bucket(key: object, buckets: int = 10) -> int:
    """Where a row belongs, for a data set that is split by a hash."""
    return int(hashlib.sha256(str(key).encode()).hexdigest(), 16) % buckets


def parse_span_columns(lines: Iterable[str]) -> Iterator[SpanExample]:
    """Sentences from lines of token, link flag (I or O) and BIO tag, with blank lines between.

    The text is the tokens joined by spaces.
    """
    rows = ((number, line.split()) for number, line in enumerate(lines, 1))
    for filled, sentence in groupby(rows, key=lambda row: bool(row[1])):
        if filled:
            yield _sentence(list(sentence))


def _sentence(rows: list[Row]) -> SpanExample:
    tokens: list[str] = []
    linked: list[Span] = []
    spans: list[Span] = []
    start = 0
    for number, cells in rows:
        if len(cells) < 3 or cells[-2] not in ("B", "I", "O") or cells[-1][0] not in "BIO":
            raise ModelError(
                f"Line {number} is not a token, a link flag (I or O) and a BIO tag. "
                "Give those three columns, with tabs between them."
            )
        *parts, flag, tag = cells
        tokens.append(" ".join(parts))
        end = start + len(tokens[-1])
        if flag != "O":
            linked.append((start, end))
        if tag[0] == "I" and spans and spans[-1][1] == start - 1:
            spans[-1] = (spans[-1][0], end)
        elif tag[0] != "O":
            spans.append((start, end))
        start = end + 1
    if not linked:
        raise ModelError(
            f"The sentence at line {rows[0][0]} has no link. Flag its link's tokens with I."
        )
    return SpanExample(" ".join(tokens), (linked[0][0], linked[-1][1]), tuple(spans))


def parse_support_pairs(lines: Iterable[str]) -> Iterator[SupportExample]:
    """Claims from tab-separated rows of index, claim, sentence and score, with quoting off.

    Consecutive rows with one claim form one abstract.
    """
    pairs = (_pair(number, cells) for number, cells in _data_rows(lines))
    for claim, abstract in groupby(pairs, key=lambda pair: pair[0]):
        _, passages, scores = zip(*abstract, strict=True)
        yield SupportExample(claim, passages, scores)


def _pair(number: int, cells: list[str]) -> tuple[str, str, float]:
    if len(cells) != 4:
        raise ModelError(
            f"Line {number} has {len(cells)} columns. "
            "Give an index, a claim, a sentence and a score, with tabs between them."
        )
    score = parse_number(cells[3])
    if score is None or not LOWEST_SCORE <= score <= HIGHEST_SCORE:
        raise ModelError(f"Line {number} has the score {cells[3]!r}. Give a number from 1 to 5.")
    return cells[1], cells[2], score


def parse_scores(lines: Iterable[str]) -> Iterator[float]:
    """A model's score for each pair, from the last column of each row."""
    for number, cells in _data_rows(lines):
        score = parse_number(cells[-1])
        if score is None:
            raise ModelError(f"Line {number} ends in {cells[-1]!r}. End each line with a score.")
        yield score


def parse_number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _data_rows(lines: Iterable[str]) -> Iterator[Row]:
    """Numbered rows of cells, without blank lines and the header, if there is one."""
    for number, line in enumerate(lines, 1):
        cells = line.rstrip().split("\t")
        is_header = number == 1 and all(parse_number(cell) is None for cell in cells)
        if line.strip() and not is_header:
            yield number, cells
