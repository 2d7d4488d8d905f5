"""Everybody's answers to one item, and their history, laid out for a reviewer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any, cast

from annotations.answers.content import Content, RatingContent, marked_characters
from annotations.answers.prefilling import prefill
from annotations.answers.validation import sentences_in_view
from annotations.items.claims import claim_text
from annotations.models import Answer, Item, Verdict, VerdictChange
from annotations.verdicts.ratings import verdict_from_ratings
from corpus.models import Sentence


@dataclass
class Column:
    """One of the answers that stand side by side. The model's has no `answer`."""

    name: str
    content: Any
    answer: Answer | None = None
    verdict: str = ""
    # For each claim, its sentence as runs of `(text, "" | "shared" | "contested")`.
    claims: tuple[list[tuple[str, str]], ...] = ()


@dataclass(frozen=True)
class Event:
    at: datetime
    who: str
    what: str
    detail: str
    comment: str = ""


class Comparison:
    def __init__(self, item: Item) -> None:
        self.item = item
        self.texts = {each.pk: each.text for each in sentences_in_view(item)}
        self.answers = list(
            item.answers.exclude(kind=Answer.Kind.QUALIFICATION)
            .select_related("user")
            .prefetch_related("history")
            .order_by("kind", "pk")
        )

    def columns(self) -> list[Column]:
        item = self.item
        columns = [Column(answer.author, answer.content, answer) for answer in self.answers]
        people = [column.content for column in columns]
        if item.suggestion:
            columns.append(Column(item.suggestion.model_version, item.suggestion.content))
        for column in columns:
            if item.kind == Item.Kind.SPANS:
                column.claims = tuple(self._runs(column.content, people))
            else:
                by_rule = verdict_from_ratings(column.content["ratings"]).label
                column.verdict = column.content.get("verdict", by_rule)
        return columns

    def choices(self) -> list[dict[str, Any]]:
        """The columns as the editor loads them."""
        return [
            {
                "name": column.name,
                "is_model": column.answer is None,
                "content": prefill(self.item.kind, column.content),
            }
            for column in self.columns()
        ]

    def starting_point(self) -> Content | None:
        """The content with which the reviewer's editor opens. It takes no side in a dispute."""
        item = self.item
        alone = item.answer_count == 1
        if item.resolution and (alone or not item.dispute):
            return prefill(item.kind, item.resolution)
        return (
            self._undisputed_ratings() if item.kind == Item.Kind.RATING and item.dispute else None
        )

    def _undisputed_ratings(self) -> Any:
        """A draft that leaves open only the passages on which the raters differ."""
        rated = [prefill(self.item.kind, answer.content) for answer in self.answers]
        passages = zip(*(cast(RatingContent, each)["ratings"] for each in rated), strict=True)
        return {
            "ratings": [one if all(one == r for r in rest) else None for one, *rest in passages]
        }

    def _runs(self, content: Any, people: list[Any]) -> Iterator[list[tuple[str, str]]]:
        marked_by_each = [marked_characters(each) for each in people or [content]]
        shared = set.intersection(*marked_by_each)
        for claim in content["claims"]:
            text = self._text(claim["sentence"])
            marks = [""] * len(text)
            for start, end in claim["fragments"]:
                for offset in range(start, end):
                    is_shared = (claim["sentence"], offset) in shared
                    marks[offset] = "shared" if is_shared else "contested"
            runs = groupby(zip(text, marks, strict=True), key=lambda pair: pair[1])
            yield [("".join(letter for letter, _ in run), mark) for mark, run in runs]

    def _text(self, sentence_id: int) -> str:
        # An imported claim may lie further away than the editor shows.
        if sentence_id not in self.texts:
            self.texts[sentence_id] = Sentence.objects.get(pk=sentence_id).text
        return self.texts[sentence_id]

    def history(self) -> list[Event]:
        """Newest first."""
        events = [*self._answer_events(), *self._verdict_events()]
        return sorted(events, key=lambda event: event.at, reverse=True)

    def _answer_events(self) -> Iterator[Event]:
        for answer in self.answers:
            is_review = answer.kind == Answer.Kind.REVIEW
            versions = [(old.written_at, old.content, old.comment) for old in answer.history.all()]
            versions.append((answer.updated_at, answer.content, answer.comment))
            for earlier, (at, content, comment) in enumerate(versions):
                first = "Reviewed" if is_review else "Answered"
                what = f"Changed their {'review' if is_review else 'answer'}" if earlier else first
                yield Event(at, answer.author, what, self._summary(content), comment)

    def _verdict_events(self) -> Iterator[Event]:
        item = self.item
        changes = VerdictChange.objects.select_related("changed_by", "verdict__claim")
        if item.claim_id:
            changes = changes.filter(verdict__claim=item.claim_id)
        elif item.is_detection:
            changes = changes.filter(verdict__sentence=item.sentence_id, verdict__citation=None)
        else:
            changes = changes.filter(verdict__citation=item.citation_id)
        for change in changes:
            claim = change.verdict.claim if item.kind == Item.Kind.SPANS else None
            reason = change.get_reason_display() if change.is_current else ""
            detail = " · ".join(filter(None, [f"“{claim.text}”" if claim else "", reason]))
            yield Event(change.changed_at, change.author, change.heading, detail, change.note)

    def _summary(self, content: Mapping[str, Any]) -> str:
        if self.item.kind == Item.Kind.RATING:
            return ", ".join(
                "contradicts" if rating["contradicts"] else f"{rating['score']:g}"
                for rating in content["ratings"]
            )
        if content["no_paper"]:
            return Verdict.Reason.NO_PAPER.label
        claims = (
            f"“{claim_text(self._text(claim['sentence']), claim['fragments'])}”"
            for claim in content["claims"]
        )
        none = (
            "No claim worth checking" if self.item.is_detection else Verdict.Reason.NO_CLAIM.label
        )
        return " and ".join(claims) or none
