"""JSON arrays and JSON lines as rows that know their line."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from corpus.files import limits
from corpus.files.problems import Place, Problem, Row, quoted
from corpus.files.text import Text
from jobs.errors import UserError

# White space, and the comment and code-fence lines that come with copied JSON.
_FILLER = re.compile(r"(?:\s+|(?://|```)[^\r\n]*)*+")
# A line that cannot be the inside of an indented record starts a new one.
_RECORD_START = re.compile(r'[^\s}\]"]')
_WRAPPER = re.compile(r'\{\s*"(?:data|rows|items|records|sentences|papers|tasks)"\s*:\s*(?=\[)')
# An error this near the end of what has been read may be a word or an escape that was cut in two.
_LONGEST_TOKEN = 16


def looks_like_json(text: str) -> bool:
    return bool(re.compile(r'\{\s*["}]|\[\s*(\{|\]\s*\Z)').match(text, _skip(text, 0)))


def json_rows(text: Text) -> Iterator[Row | Problem]:
    """A broken line of JSON lines is one Problem. A broken array raises, as its rest is lost."""
    window = _Window(text)
    if window.next_character() == "[":
        return _array(window)
    wrapper = _WRAPPER.match(text.start, _skip(text.start, 0))
    if wrapper and _ends_a_wrapper(text) and ("\n" in wrapper[0] or _is_one_record(text)):
        window.advance(len(wrapper[0]))
        return _array(window, closing="}")
    return _lines(text)


def _ends_a_wrapper(text: Text) -> bool:
    end = ""
    for piece in text.pieces():
        end = (end + piece).rstrip()[-80:]
    return bool(re.search(r"\]\s*\}\Z", end))


def _is_one_record(text: Text) -> bool:
    filled = (record for _, record in _records(text) if _skip(record, 0) < len(record))
    return len(list(islice(filled, 2))) == 1


def _array(window: "_Window", closing: str = "") -> Iterator[Row | Problem]:
    window.advance(1)
    item = 0
    while window.next_character() != "]":
        item += 1
        place = window.place(item)
        try:
            value = window.value()
            if window.next_character() not in (",", "]"):
                raise json.JSONDecodeError("Expecting ',' or ']'", window.text, window.position)
        except ValueError as error:
            if isinstance(error, json.JSONDecodeError):
                error.colno += window.columns_dropped if error.lineno == 1 else 0
                window.advance(error.pos - window.position)
                place = window.place(item)
            raise UserError(f"{place}: {_explained(error)}") from error
        yield _row(place, value)
        window.advance(window.next_character() == ",")
    window.advance(1)
    if closing and window.next_character() == closing:
        window.advance(1)
    if window.next_character():
        raise UserError(
            f"{window.place()}: More follows the end of the JSON array. "
            "Give one array of objects, or one object on each line."
        )


def _lines(text: Text) -> Iterator[Row | Problem]:
    for line, record in _records(text):
        position = counted = 0
        while (position := _skip(record, position)) < len(record):
            line, counted = line + _line_ends(record, counted, position), position
            place = Place(text.name, line)
            try:
                value, position = _decode(record, position)
            except ValueError as error:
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


def _line_ends(text: str, start: int, end: int) -> int:
    returns = text.count("\r", start, end)
    return text.count("\n", start, end) + (returns and returns - text.count("\r\n", start, end))


class _Window:
    """The part of a text that is being read. It moves only forwards."""

    def __init__(self, source: Text) -> None:
        self._name, self._pieces, self._line = source.name, source.pieces(), 1
        self.text, self.position = "", 0
        self.columns_dropped = 0  # Of the line in which `text` starts.

    def place(self, item: int = 0) -> Place:
        return Place(self._name, self._line, item)

    def advance(self, length: int) -> None:
        while self.position + length > len(self.text) and self._extend():
            pass
        self._line += _line_ends(self.text, self.position, self.position + length)
        self.position += length

    def next_character(self) -> str:
        """Pass over any filler. Empty at the end of the text."""
        while len(self.text) - _skip(self.text, self.position) < _LONGEST_TOKEN and self._extend():
            pass
        self.advance(_skip(self.text, self.position) - self.position)
        return self.text[self.position : self.position + 1]

    def value(self) -> object:
        while True:
            try:
                value, end = _decode(self.text, self.position)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or self._is_near_end(error.pos)
                if not (is_cut and self._extend()):
                    raise
            else:
                if not (self._is_near_end(end) and self._extend()):
                    self.advance(end - self.position)
                    return value

    def _is_near_end(self, position: int) -> bool:
        return len(self.text) - position < _LONGEST_TOKEN

    def _extend(self) -> bool:
        """Drop what was read, and at least double the rest, so that a long value costs little."""
        read, rest = self.text[: self.position], self.text[self.position :]
        more, length = [], 0
        for piece in self._pieces:
            more.append(piece)
            if (length := length + len(piece)) > len(rest):
                break
        if more:
            _, newline, last_line = read.rpartition("\n")
            self.columns_dropped = len(last_line) + (0 if newline else self.columns_dropped)
            self.text, self.position = "".join([rest, *more]), 0
        return bool(more)
