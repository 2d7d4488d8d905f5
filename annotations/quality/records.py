"""Annotators' work as plain records, so that the counting needs no database."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple


class Group(StrEnum):
    """What an item's annotators saw of the model."""

    BLIND = "blind"
    PREFILLED = "prefilled"
    # Not blind, but answered before the model had a suggestion, or imported.
    UNAIDED = "unaided"


class Person(NamedTuple):
    key: str  # Tells an account from a name in an imported file, even if they read the same.
    name: str


@dataclass
class Work:
    """One annotator's answer, with the suggestion that was frozen for it."""

    person: Person
    given: Any  # A SpanContent, or a whole score for each passage. So is `suggested`, or None.
    day: date
    seconds: float | None
    suggested: Any
    model_version: str
    outcome: str


@dataclass
class AnsweredItem:
    kind: str
    is_blind: bool
    links: int  # In its sentence; 0 for an item that is about no link.
    answers: list[Work]

    @cached_property
    def group(self) -> Group:
        if self.is_blind:
            return Group.BLIND
        return Group.PREFILLED if any(work.suggested for work in self.answers) else Group.UNAIDED
