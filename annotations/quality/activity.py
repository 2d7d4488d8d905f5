"""What annotators did: how much, how fast, which scores, and what became of the suggestions."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from statistics import median
from typing import TypedDict

from annotations.quality.records import AnsweredItem, Group, Person, Work

SCORES = range(1, 6)
KINDS = ("spans", "rating")
# Where one bar of the time plot ends and the next begins, in seconds.
SECONDS_EDGES = (5, 10, 20, 40, 80)


class Timing(TypedDict):
    median: float | None
    n: int
    histogram: list[int]


class Outcomes(TypedDict):
    accepted: int
    edited: int
    rejected: int
    n: int


class SuggestionFigures(Outcomes):
    kind: str
    model_version: str


class PersonFigures(TypedDict):
    key: str
    name: str
    answers: dict[str, int]  # By kind, as is `seconds`.
    seconds: dict[str, Timing]
    suggestions: Outcomes


class ActivityFigures(TypedDict):
    answers: int
    # "passages" or "best" (a claim's highest score), then "people" or "model": counts of 1 to 5.
    scores: dict[str, dict[str, list[int]]]
    seconds: dict[str, dict[str, Timing]]  # By kind, then by each Group and "all".
    suggestions: list[SuggestionFigures]
    people: list[PersonFigures]


@dataclass
class Effort:
    answers: Counter[str] = field(default_factory=Counter)
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    outcomes: Counter[str] = field(default_factory=Counter)


class Activity:
    def __init__(self) -> None:
        self.days: Counter[date] = Counter()
        self.people: dict[Person, Effort] = defaultdict(Effort)
        self.scores: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        self.seconds: dict[tuple[str, str], list[float]] = defaultdict(list)
        self.outcomes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def add(self, item: AnsweredItem) -> None:
        for work in item.answers:
            effort = self.people[work.person]
            effort.answers[item.kind] += 1
            self.days[work.day] += 1
            if work.seconds is not None:
                effort.seconds[item.kind].append(work.seconds)
                self.seconds[item.kind, item.group].append(work.seconds)
                self.seconds[item.kind, "all"].append(work.seconds)
            # Nobody can accept a suggestion that they never saw.
            if work.outcome and item.group == Group.PREFILLED:
                effort.outcomes[work.outcome] += 1
                self.outcomes[item.kind, work.model_version][work.outcome] += 1
            if item.kind == "rating":
                self._add_scores(work)

    def _add_scores(self, work: Work) -> None:
        for rater, scores in [("people", work.given), ("model", work.suggested)]:
            if scores:
                self.scores["passages", rater].update(scores)
                self.scores["best", rater][max(scores)] += 1

    def figures(self) -> ActivityFigures:
        people = sorted(self.people, key=lambda person: person.name.casefold())
        return {
            "answers": self.days.total(),
            "scores": {
                level: {
                    rater: [self.scores[level, rater][score] for score in SCORES]
                    for rater in ("people", "model")
                }
                for level in ("passages", "best")
            },
            "seconds": {
                kind: {str(group): _timing(self.seconds[kind, group]) for group in (*Group, "all")}
                for kind in KINDS
            },
            "suggestions": [
                {"kind": kind, "model_version": version, **_outcomes(counts)}
                for (kind, version), counts in sorted(self.outcomes.items())
            ],
            "people": [_person(person, self.people[person]) for person in people],
        }


def _person(person: Person, effort: Effort) -> PersonFigures:
    return {
        "key": person.key,
        "name": person.name,
        "answers": {kind: effort.answers[kind] for kind in KINDS},
        "seconds": {kind: _timing(effort.seconds[kind]) for kind in KINDS},
        "suggestions": _outcomes(effort.outcomes),
    }


def _timing(seconds: list[float]) -> Timing:
    bars = Counter(bisect_right(SECONDS_EDGES, taken) for taken in seconds)
    return {
        "median": median(seconds) if seconds else None,
        "n": len(seconds),
        "histogram": [bars[bar] for bar in range(len(SECONDS_EDGES) + 1)],
    }


def _outcomes(counts: Counter[str]) -> Outcomes:
    return {
        "accepted": counts["accepted"],
        "edited": counts["edited"],
        "rejected": counts["rejected"],
        "n": counts.total(),
    }
