"""Saying what is wrong with a file, and where."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from jobs.errors import UserError

T = TypeVar("T")

PROBLEMS_LISTED = 20


@dataclass(frozen=True, slots=True)
class Place:
    file: str
    line: int = 0
    # Its number in a JSON array, which may be written on a single line.
    item: int = 0

    def __str__(self) -> str:
        parts = [self.file, self.line and f"line {self.line}", self.item and f"item {self.item}"]
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True)
class Problem:
    place: Place
    field: str
    message: str

    def __str__(self) -> str:
        field = f", field {quoted(self.field, 200)}" if self.field else ""
        return f"{self.place}{field}: {self.message}"


class FieldError(Exception):
    """A fault in one field of a row. Whoever knows the row's place makes it a Problem."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.field = field
        self.message = message

    def at(self, place: Place) -> Problem:
        return Problem(place, self.field, self.message)


class BadRowsError(UserError):
    def __init__(self, problems: Sequence[Problem], remedy: str) -> None:
        self.problems = problems
        lines = [f"{rows_and_files(problems)} cannot be read. {remedy}"]
        lines += map(str, problems[:PROBLEMS_LISTED])
        if len(problems) > PROBLEMS_LISTED:
            lines.append(f"… and {len(problems) - PROBLEMS_LISTED:,} more.")
        super().__init__("\n".join(lines))


@dataclass(frozen=True, slots=True)
class Row:
    place: Place
    values: dict[str, object]


def read_each(rows: Iterable[Row | Problem], read: Callable[[Row], T]) -> Iterator[T | Problem]:
    """What `read` makes of each row, or why it could not."""
    for row in rows:
        if isinstance(row, Problem):
            yield row
            continue
        try:
            yield read(row)
        except FieldError as error:
            yield error.at(row.place)


def rows_and_files(problems: Sequence[Problem], adjective: str = "") -> str:
    """Such as “2 rows and 1 file”. A problem with no line is that of a whole file."""
    nouns = Counter("row" if problem.place.line else "file" for problem in problems)
    return " and ".join(counted(n, f"{adjective} {noun}".strip()) for noun, n in nouns.items())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(value: object, length: int = 60) -> str:
    """A user's value, short and harmless enough for a message in a terminal."""
    text = str(value)
    shown = "".join(char if char.isprintable() else " " for char in text[:length])
    return f"“{shown}{'…' if len(text) > length else ''}”"
