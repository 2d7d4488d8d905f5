"""What became of each claim between a story's version and the one before it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple, TypedDict

from django.db import models

from annotations.models import Verdict
from annotations.revisions.pairing import (
    Pairing,
    has_same_paper,
    is_same_citation,
    likeness,
    pair_versions,
    reworded,
)
from annotations.verdicts.rules import PEOPLE
from corpus.models import Article
from corpus.versions import version_before
from ml.stems import stems
from verification.reports.article import verdicts_of
from verification.reports.attention import Attention, attention_of


class Outcome(models.TextChoices):
    OPEN = "open", "Still open"
    NEW = "new", "New"
    # Its sentence is still in the story, so to call it fixed would hide a link that was dropped.
    UNCHECKED = "no_longer_checked", "No longer checked"
    FIXED = "fixed", "Fixed"
    LET_STAND = "let_stand", "Let stand"
    # It was not in the way, and is not now.
    CLEAR = "clear", "Still clear"


class Edit(models.TextChoices):
    NONE = "none", ""
    ADDED = "added", "This claim is new."
    CUT = "cut", "The sentence was cut."
    WORDING = "wording", "The sentence was reworded."
    SOURCE = "source", "The words are the same, but the link or the paper has changed."
    CONTEXT = "context", "The words are the same, but they refer to text that has changed."


class Word(NamedTuple):
    text: str
    is_removed: bool


class EarlierRecord(TypedDict):
    id: int
    sentence: str
    verdict: str
    decided_by: str | None
    note: str


class ChangeRecord(TypedDict):
    id: int | None
    text: str
    outcome: str
    edit: str
    in_the_way: str | None
    carried: bool
    earlier: EarlierRecord | None


@dataclass(frozen=True)
class Change:
    """A claim in the earlier version, in this one, or in both."""

    earlier: Verdict | None
    verdict: Verdict | None
    edit: Edit
    follows_other_words: bool = False

    @property
    def shown(self) -> Verdict:
        shown = self.verdict or self.earlier
        assert shown
        return shown

    @property
    def text(self) -> str:
        return str(self.shown.claim or self.shown.sentence)

    @property
    def attention(self) -> Attention | None:
        return attention_of(self.verdict) if self.verdict else None

    @property
    def outcome(self) -> Outcome:
        if self.earlier is None:
            return Outcome.NEW
        if self.verdict is None and self.edit != Edit.CUT:
            return Outcome.UNCHECKED
        if not attention_of(self.earlier):
            return Outcome.NEW if self.attention else Outcome.CLEAR
        if self.attention:
            return Outcome.OPEN
        return Outcome.LET_STAND if self._is_let_stand else Outcome.FIXED

    @property
    def _is_let_stand(self) -> bool:
        """People's word took it out of the way, and no change of the reporter's."""
        if self.verdict is None:
            return False
        if self.edit == Edit.NONE and self.verdict.basis in PEOPLE:
            return True
        return self.verdict.is_accepted and self.verdict.label != Verdict.Label.SUPPORTED

    @property
    def is_carried(self) -> bool:
        return bool(self.verdict and self.verdict.carried_from_id)

    @property
    def is_unconfirmed(self) -> bool:
        """Only the model says that it is in order."""
        return bool(
            self.verdict and self.verdict.basis not in PEOPLE and not self.verdict.is_accepted
        )

    @property
    def shows_earlier(self) -> bool:
        """Whether this claim's card would otherwise lose its earlier wording, or people's word."""
        if self.earlier is None or self.is_carried:
            return False
        had_word = self.earlier.basis in PEOPLE or self.earlier.is_accepted
        return had_word or self.edit in (Edit.WORDING, Edit.SOURCE)

    @property
    def earlier_words(self) -> Iterator[Word]:
        """The earlier sentence in pieces, each with whether this version has dropped it."""
        texts = (it.sentence.text if it else "" for it in (self.earlier, self.verdict))
        old, new = (re.findall(r"\w+|\W", text) for text in texts)
        for tag, start, end, _, _ in SequenceMatcher(str.isspace, old, new).get_opcodes():
            if start < end:
                yield Word("".join(old[start:end]), tag != "equal")

    def as_record(self) -> ChangeRecord:
        earlier = self.earlier
        return {
            "id": self.verdict.pk if self.verdict else None,
            "text": self.text,
            "outcome": self.outcome.value,
            "edit": self.edit.value,
            "in_the_way": self.attention.value if self.attention else None,
            "carried": self.is_carried,
            "earlier": _earlier_record(earlier) if earlier else None,
        }


def _earlier_record(verdict: Verdict) -> EarlierRecord:
    return {
        "id": verdict.pk,
        "sentence": verdict.sentence.text,
        "verdict": verdict.label,
        "decided_by": verdict.decided_by or None,
        "note": verdict.note,
    }


@dataclass(frozen=True)
class Revision:
    earlier: Article
    changes: list[Change]

    @cached_property
    def by_verdict(self) -> dict[int, Change]:
        return {change.shown.pk: change for change in self.changes}

    @cached_property
    def groups(self) -> dict[Outcome, list[Change]]:
        listed = (outcome for outcome in Outcome if outcome != Outcome.CLEAR)
        groups = {each: [it for it in self.changes if it.outcome == each] for each in listed}
        return {outcome: changes for outcome, changes in groups.items() if changes}

    @property
    def summary(self) -> str:
        counts = {outcome: len(changes) for outcome, changes in self.groups.items()}
        named = [Outcome.FIXED, Outcome.OPEN, Outcome.NEW]
        named += [outcome for outcome in counts if outcome not in named]
        return ", ".join(f"{counts.get(each, 0)} {each.label.lower()}" for each in named) + "."


def revision_of(article: Article) -> Revision | None:
    """None for a first version."""
    earlier = version_before(article)
    if earlier is None:
        return None
    pairing = pair_versions(earlier, article)
    was = pairing.same | reworded(pairing)
    old, new = _by_sentence(earlier), _by_sentence(article)
    changes = []
    for sentence in pairing.later:
        before = old.pop(was[sentence.pk].pk, []) if sentence.pk in was else []
        changes += [
            Change(
                first, then, _edit(first, then, sentence.pk, pairing), sentence.pk in pairing.moved
            )
            for first, then in _matched(before, new.get(sentence.pk, []))
        ]
    changes += [Change(verdict, None, Edit.CUT) for cut in old.values() for verdict in cut]
    return Revision(earlier, changes)


def _by_sentence(article: Article) -> dict[int, list[Verdict]]:
    verdicts = defaultdict(list)
    for verdict in verdicts_of(article).prefetch_related(None):
        verdicts[verdict.sentence_id].append(verdict)
    return verdicts


def _matched(
    old: Sequence[Verdict], new: Sequence[Verdict]
) -> list[tuple[Verdict | None, Verdict | None]]:
    """The claims of one sentence, in pairs: by their papers first, and then by their words."""
    words = {it: stems(str(it.claim or "")) for it in (*old, *new)}

    def fit(pair: tuple[Verdict, Verdict]) -> tuple[bool, bool, float]:
        first, then = pair
        is_same_paper = has_same_paper(first.citation, then.citation)
        return then.carried_from_id == first.pk, is_same_paper, likeness(words[first], words[then])

    was, left = {}, dict.fromkeys(old)
    for first, then in sorted(((a, b) for a in old for b in new), key=fit, reverse=True):
        if first in left and then not in was:
            was[then] = first
            del left[first]
    return [*((was.get(then), then) for then in new), *((first, None) for first in left)]


def _edit(first: Verdict | None, then: Verdict | None, sentence_id: int, pairing: Pairing) -> Edit:
    if first is None:
        return Edit.ADDED
    if sentence_id not in pairing.same:
        return Edit.WORDING
    if then and not is_same_citation(first.citation, then.citation):
        return Edit.SOURCE
    return Edit.CONTEXT if sentence_id in pairing.unsettled else Edit.NONE
