"""What one settled item, or a ruling on it, teaches each task."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from django.db.models import F, Q

from annotations.answers.content import Rating
from annotations.models import FlagKind, Item, Verdict
from annotations.verdicts.ratings import Finding, stance_of, verdict_from_ratings
from corpus.models import Citation
from ml.judging.body import as_last_read
from ml.records import (
    NO,
    YES,
    EvidenceExample,
    Example,
    JudgeExample,
    SentenceExample,
    Span,
    SpanExample,
    SupportExample,
)
from ml.verdicts import OUTCOMES
from verification.models import Task
from verification.pipeline.judging import cited_claim

RELEVANT_SCORE = 2
IN_FORCE = {"is_ruling": True, "is_current": True, "is_sent_back": False, "rested_on": ""}
# A reviewer ruled on the item's own evidence. That teaches the judge, whatever the ratings say,
# unless the paper is retracted: the ruling may then be about the paper, and not about its words.
RULED = Q(
    **{f"claim__verdict__{name}": value for name, value in IN_FORCE.items()},
    claim__verdict__item=F("pk"),
) & ~Q(claim__verdict__flag_kinds__contains=FlagKind.RETRACTED)


def example_of(task: str, item: Item) -> Example | None:
    """None if the item says nothing about this task."""
    is_answered = item.resolution or task == Task.JUDGE
    return EXAMPLES[task](item) if task in EXAMPLES and is_answered else None


def _span_example(item: Item) -> SpanExample | None:
    if item.citation is None or item.resolution is None or item.resolution["no_paper"]:
        return None
    # The model is only ever asked what a link vouches for.
    if item.citation.origin != Citation.Origin.LINK:
        return None
    fragments = [
        (start, end)
        for claim in item.resolution["claims"]
        if claim["sentence"] == item.sentence_id
        for start, end in claim["fragments"]
    ]
    text, link = item.sentence.text, (item.citation.start, item.citation.end)
    # A file of bare claims imports each as its own sentence and link, which teaches nothing.
    if fragments == [link] == [(0, len(text))]:
        return None
    return SpanExample(text, link, _merged(fragments))


def _checkworthy_example(item: Item) -> SentenceExample | None:
    """Only sentences that cite nothing: the detector is never asked about the others."""
    if item.citation_id or item.resolution is None:
        return None
    return SentenceExample(item.sentence.text, YES if item.resolution["claims"] else NO)


def _support_example(item: Item) -> SupportExample:
    scores = tuple(float(rating["score"]) for rating in _ratings(item))
    return SupportExample(str(item.claim), item.passage_texts, scores)


def _selection_example(item: Item) -> EvidenceExample:
    labels = tuple(YES if rating["score"] >= RELEVANT_SCORE else NO for rating in _ratings(item))
    return EvidenceExample(str(item.claim), item.passage_texts, labels)


def _stance_example(item: Item) -> EvidenceExample:
    return EvidenceExample(
        str(item.claim), item.passage_texts, tuple(map(stance_of, _ratings(item)))
    )


def _judge_example(item: Item) -> JudgeExample | None:
    """On the passages that people had in view, which may be from the paper's body too."""
    found: Verdict | Finding
    if ruling := ruling_on(item):
        found = ruling
    elif ratings := _ratings(item):
        found = verdict_from_ratings(ratings)
    else:
        return None
    outcome = found.reason if found.reason in OUTCOMES else found.label
    return replace(as_last_read(cited_claim(item)).example, outcome=str(outcome), source="answers")


def ruling_on(item: Item) -> Verdict | None:
    """The verdict of an item that `RULED` selects."""
    verdict: Verdict | None = getattr(item.claim, "verdict", None)
    is_ruled = verdict and all(getattr(verdict, name) == it for name, it in IN_FORCE.items())
    if verdict and is_ruled and verdict.item_id == item.pk:
        return None if FlagKind.RETRACTED in verdict.flag_kinds else verdict
    return None


def _ratings(item: Item) -> Sequence[Rating]:
    return item.resolution["ratings"] if item.resolution else []


def _merged(fragments: Iterable[Span]) -> tuple[Span, ...]:
    """Two claims may share words, but a tagger gives each word one tag."""
    merged: list[Span] = []
    for start, end in sorted(fragments):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)


# Annotators are not asked about claim strength, so that task learns from public data alone.
EXAMPLES: dict[str, Callable[[Item], Example | None]] = {
    Task.SPANS: _span_example,
    Task.SUPPORT: _support_example,
    Task.CHECKWORTHY: _checkworthy_example,
    Task.SELECTION: _selection_example,
    Task.STANCE: _stance_example,
    Task.JUDGE: _judge_example,
}
