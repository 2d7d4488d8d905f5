"""JSON arrays and JSON lines as rows that know their line."""

import json
import re
from collections.abc import Container, Iterator
from itertools import islice
from typing import Any

import ijson

from corpus.files import limits
from corpus.files.problems import Place, Problem, Row, quoted
from corpus.files.text import Text
from jobs.errors import UserError

# White space, and the comment and code-fence lines that come with copied JSON.
_FILLER = re.compile(r"(?>(?:\s+|(?://|```)[^\r\n]*)*)")
# A line that cannot be the inside of an indented record starts a new one.
_RECORD_START = re.compile(r'[^\s}\]"]')
_LINE_END = re.compile(r"\r\n?|\n")
_WRAPPER = re.compile(r'\{\s*"(?:data|rows|items|records|sentences|papers|tasks)"\s*:\s*\[')
# Python writes NaN where pandas has no value.
_NAN = re.compile(r'(?<=[^\\]": )NaN(?=\s*[,}]|\s+$)')
# ijson would turn it into a question mark.
_HALF_PAIR = re.compile(r"(?<!\\)\\ud[89ab]..(?=[^\\]|\\[^u]|\\u(?!d[c-f])..)", re.IGNORECASE)
_CONTAINERS = {"start_map": dict, "start_array": list}
_TOO_DEEP = f"It is nested deeper than the limit of {limits.MAX_NESTING} levels"


def looks_like_json(text: str) -> bool:
    return bool(re.compile(r'\{\s*["}]|\[\s*(\{|\]\s*\Z)').match(text, _skip(text, 0)))


def json_rows(text: Text) -> Iterator[Row | Problem]:
    """A broken line of JSON lines is one Problem. A broken array raises, as its rest is lost."""
    start = text.start[_skip(text.start, 0) :]
    if start.startswith("["):
        return _array(text, 1)
    return _array(text, 2) if _WRAPPER.match(start) and _is_wrapper(text) else _lines(text)


def _is_wrapper(text: Text) -> bool:
    """Whether the file is one object that ends with its array, and not rows of JSON lines."""
    end = ""
    for piece in text.pieces():
        end = (end + piece).rstrip()[-80:]
    records = (line for line in text.lines(whole=False) if line.startswith("{"))
    is_one = "\n" in text.start.lstrip().partition("[")[0] or not [*islice(records, 1, 2)]
    return bool(re.search(r"\]\s*\}\Z", end)) and is_one


def _array(text: Text, level: int) -> Iterator[Row | Problem]:
    """The values at this level of nesting. ijson's own `items` has no limit on depth."""
    events, key, line, item = ijson.sendable_list(), "", 1, 1
    parser = ijson.basic_parse_coro(events, use_float=True)
    inside: list[Any] = []  # The objects and arrays that are open, the outermost first.
    try:
        for part in text.lines(whole=False):
            if "\\u" in part and _HALF_PAIR.search(part):
                raise ValueError("It holds half of a surrogate pair, which is not text. Remove it")
            if not part.startswith(("//", "```")):
                parser.send((_NAN.sub("null", part) if "NaN" in part else part).encode() or b" ")
            for event, value in events:
                if event == "map_key":
                    key = _unused(value, inside[-1])
                    continue
                if event in ("end_map", "end_array"):
                    value = inside.pop()
                else:
                    value = _CONTAINERS[event]() if event in _CONTAINERS else value
                    if len(inside) == level:
                        place = Place(text.name, line, item)
                    elif len(inside) > level and type(inside[-1]) is dict:
                        inside[-1][key] = value
                    elif len(inside) > level:
                        inside[-1].append(value)
                    if event in _CONTAINERS:
                        inside.append(value)
                        if len(inside) > limits.MAX_NESTING:
                            raise ValueError(_TOO_DEEP)
                        continue
                if len(inside) == level:
                    yield _row(place, value)
                    item += 1
            events.clear()
            line += part.endswith(("\r", "\n"))
        parser.close()
    except (ijson.JSONError, ValueError) as error:
        place = Place(text.name, line, len(inside) and item)
        raise UserError(f"{place}: {_explained(error)}") from error


def _lines(text: Text) -> Iterator[Row | Problem]:
    for line, record in _records(text):
        counted, position, brackets = 0, 0, record.count("[") + record.count("{")
        while (position := _skip(record, position)) < len(record):
            line, counted = line + len(_LINE_END.findall(record, counted, position)), position
            place = Place(text.name, line)
            try:
                value, position = _DECODER.raw_decode(record, position)
                if brackets > limits.MAX_NESTING and _is_too_deep(value):
                    raise ValueError(_TOO_DEEP)
            except (ValueError, RecursionError) as error:
                yield Problem(place, "", _explained(error))
                break
            yield _row(place, value)
            position += record.startswith(",", position)


def _records(text: Text) -> Iterator[tuple[int, str]]:
    """The text of each record, with the number of its first line."""
    first, lines = 1, list[str]()
    for number, line in enumerate(text.lines(), start=1):
        if lines and _RECORD_START.match(line):
            yield first, "".join(lines)
            first, lines = number, []
        lines.append(line)
    yield first, "".join(lines)


def _row(place: Place, value: object) -> Row | Problem:
    if isinstance(value, dict):
        return Row(place, value)
    return Problem(place, "", f"{quoted(value)} is not a JSON object with named fields.")


def _is_too_deep(value: object, depth: int = 1) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth > limits.MAX_NESTING or any(_is_too_deep(each, depth + 1) for each in inner)


def _explained(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg.removesuffix(' at').removesuffix(' starting')}, column {error.colno}"
    elif isinstance(error, ijson.JSONError):
        cause = str(error).partition("\n")[0].partition(": ")[2].rstrip(".")
    else:
        said = _TOO_DEEP if isinstance(error, RecursionError) else str(error)
        return f"{said.partition(': value has')[0]}."
    if cause == "trailing garbage":
        return "More follows the end of the JSON array. Give one array, or one object on each line."
    return f"This is not valid JSON ({cause}). Mend it there."


def _unused(key: str, earlier: Container[str]) -> str:
    if key in earlier:
        raise ValueError(f"The key {quoted(key)} is given twice. Keep one")
    return key


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(values := dict(pairs)) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            seen.add(_unused(key, seen))
    return values


def _skip(text: str, position: int) -> int:
    filler = _FILLER.match(text, position)
    return filler.end() if filler else position


_DECODER = json.JSONDecoder(
    object_pairs_hook=_without_repeats,
    parse_constant=lambda word: None if word == "NaN" else float(word),
)
