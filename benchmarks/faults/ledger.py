"""What the clients asked for and were told, written down on their side of the wire."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from benchmarks.faults.texts import Finding


class Activity(StrEnum):
    ANNOTATING = "annotating"
    IMPORTING = "importing"
    CHECKING = "checking"
    TRAINING = "training"


class Answer(NamedTuple):
    author: str
    item: int
    revision: int
    content: Any
    comment: str


@dataclass
class Ledger:
    """Threads share it, which is safe because each change is one step on a list."""

    answers: list[Answer] = field(default_factory=list)
    imports: list[list[Finding]] = field(default_factory=list)
    checks: list[list[Finding]] = field(default_factory=list)
    runs: list[int] = field(default_factory=list)
    # One entry for each write that got no acknowledgement, and so was in doubt.
    in_doubt: list[Activity] = field(default_factory=list)
    # The writes that are on their way at this moment.
    under_way: list[Activity] = field(default_factory=list)
    violations: list[str] = field(default_factory=list)
