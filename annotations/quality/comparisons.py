"""Who is compared with whom: everybody, each pair of people, and people with the model."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import Any, TypedDict

from annotations.quality.agreement import Agreement, AgreementFigures
from annotations.quality.records import AnsweredItem, Group, Person

# Keyed by each Group, and by "all".
Grouped = dict[str, AgreementFigures]


class PairFigures(TypedDict):
    keys: list[str]
    names: list[str]
    items: int
    groups: Grouped


class ComparisonFigures(TypedDict):
    people: Grouped
    model: Grouped
    pairs: list[PairFigures]  # Those with the most items in common come first.


class GroupedAgreement:
    def __init__(self) -> None:
        self.items = 0
        self.groups = {group: Agreement() for group in Group}

    def add(self, item: AnsweredItem, answers: Sequence[Any]) -> None:
        self.items += 1
        if item.kind == "spans" and not item.links:
            self.groups[item.group].add_detections(answers)
        elif item.kind == "spans":
            self.groups[item.group].add_spans(answers, item.links)
        else:
            self.groups[item.group].add_scores(answers)

    def figures(self) -> Grouped:
        apart = {group.value: counts.figures() for group, counts in self.groups.items()}
        return apart | {"all": Agreement.pooled(self.groups.values()).figures()}


class Comparisons:
    def __init__(self) -> None:
        self.people = GroupedAgreement()
        self.model = GroupedAgreement()
        self.pairs: dict[tuple[Person, Person], GroupedAgreement] = defaultdict(GroupedAgreement)

    def add(self, item: AnsweredItem) -> None:
        # Kappa tells its first rater from its second, and who was quicker must not decide that.
        answers = sorted(item.answers, key=lambda work: work.person)
        self.people.add(item, [work.given for work in answers])
        for first, second in combinations(answers, 2):
            self.pairs[first.person, second.person].add(item, [first.given, second.given])
        for work in answers:
            if work.suggested:
                self.model.add(item, [work.given, work.suggested])

    def figures(self) -> ComparisonFigures:
        pairs: list[PairFigures] = [
            {
                "keys": [person.key for person in people],
                "names": [person.name for person in people],
                "items": counts.items,
                "groups": counts.figures(),
            }
            for people, counts in self.pairs.items()
        ]
        pairs.sort(key=lambda pair: (-pair["items"], pair["names"]))
        return {"people": self.people.figures(), "model": self.model.figures(), "pairs": pairs}
