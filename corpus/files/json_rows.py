"""JSON arrays and JSON lines as rows that know their line."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from corpus.files import limits
from corpus.files.problems import Place, Problem, Row, quoted
from jobs.errors import UserError

# White space, and the comment and code-fence lines that come with copied JSON.
_FILLER = re.compile(r"(?:\s+|(?://|```)[^\r\n]*)*+")
_LINE_END = re.compile(r"\r\n?|\n")
# A line that cannot be the inside of an indented record starts a new one.
_RECORD_START = re.compile(r'(?<=[\r\n])[^\s}\]"]')
_WRAPPER = re.compile(r'\{\s*"(?:data|rows|items|records|sentences|papers|tasks)"\s*:\s*(?=\[)')


def looks_like_json(text: str) -> bool:
    return bool(re.compile(r'\{\s*["}]|\[\s*(\{|\]\s*\Z)').match(text, _skip(text, 0)))


def json_rows(text: str, name: str) -> Iterator[Row | Problem]:
    """A broken line of JSON lines is one Problem. A broken array raises, as its rest is lost."""
    start = _skip(text, 0)
    if text.startswith("[", start):
        return _array(text, name, start)
    if (wrapper := _WRAPPER.match(text, start)) and re.search(r"\]\s*\}\Z", text.rstrip()[-80:]):
        is_one_record = not _RECORD_START.search(text, start + 1) or "\n" in wrapper[0]
        if is_one_record:
            return _array(text[: text.rindex("}")], name, wrapper.end())
    return _lines(text, name)


def _array(text: str, name: str, opening: int) -> Iterator[Row | Problem]:
    lines = _LineCounter(text)
    position, item = _skip(text, opening + 1), 0
    while not text.startswith("]", position):
        item += 1
        place = Place(name, lines.at(position), item)
        try:
            value, end = _decode(text, position)
            position = _skip(text, end)
            if not text.startswith((",", "]"), position):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, position)
        except ValueError as error:
            if isinstance(error, json.JSONDecodeError):
                place = Place(name, lines.at(error.pos), item)
            raise UserError(f"{place}: {_explained(error)}") from error
        yield _row(place, value)
        position = _skip(text, position + text.startswith(",", position))
    if (rest := _skip(text, position + 1)) < len(text):
        raise UserError(
            f"{Place(name, lines.at(rest))}: More follows the end of the JSON array. "
            "Give one array of objects, or one object on each line."
        )


def _lines(text: str, name: str) -> Iterator[Row | Problem]:
    lines = _LineCounter(text)
    starts = chain([0], (found.start() for found in _RECORD_START.finditer(text)), [len(text)])
    for start, stop in pairwise(starts):
        piece, position = text[start:stop], 0
        while (position := _skip(piece, position)) < len(piece):
            place = Place(name, lines.at(start + position))
            try:
                value, position = _decode(piece, position)
            except ValueError as error:
                yield Problem(place, "", _explained(error))
                break
            yield _row(place, value)
            position += piece.startswith(",", position)


def _row(place: Place, value: object) -> Row | Problem:
    if isinstance(value, dict):
        return Row(place, value)
    return Problem(place, "", f"{quoted(value)} is not a JSON object with named fields.")


def _decode(text: str, position: int) -> tuple[object, int]:
    too_deep = f"It is nested deeper than the limit of {limits.MAX_NESTING} levels"
    try:
        value, end = _DECODER.raw_decode(text, position)
    except RecursionError:
        raise ValueError(too_deep) from None
    brackets = text.count("[", position, end) + text.count("{", position, end)
    if brackets > limits.MAX_NESTING and _depth(value) > limits.MAX_NESTING:
        raise ValueError(too_deep)
    return value, end


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while containers := [each for each in level if isinstance(each, dict | list)]:
        depth += 1
        level = [
            v for each in containers for v in (each.values() if isinstance(each, dict) else each)
        ]
    return depth


def _explained(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        return f"This is not valid JSON ({cause}, column {error.colno}). Mend it there."
    return f"{str(error).partition(': value has')[0]}."


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    values = dict(pairs)
    if len(values) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"The key {quoted(key)} is given twice. Keep one")
    return values


def _skip(text: str, position: int) -> int:
    filler = _FILLER.match(text, position)
    return filler.end() if filler else position


# pandas writes NaN where a value is missing.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_without_repeats,
    parse_constant=lambda word: None if word == "NaN" else float(word),
)


class _LineCounter:
    """Line numbers of positions that only move forwards."""

    def __init__(self, text: str) -> None:
        self.text, self.position, self.line = text, 0, 1

    def at(self, position: int) -> int:
        self.line += len(_LINE_END.findall(self.text, self.position, position))
        self.position = position
        return self.line
