"""For each replay: what is asked, how the labels answer it, and what is measured."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from annotations.answers.content import Content
from annotations.interchange import records
from annotations.models import Item, passage_lookups
from benchmarks.loop.labels import citing_claims, climate_claims, marked_links
from corpus.bulk import batches
from corpus.drafts import PaperDraft, PassageDraft, SentenceDraft
from corpus.models import Project
from ml import datasets
from ml.evaluation import measure
from ml.progress import ignore_progress
from ml.records import JUDGE, LOWEST_SCORE, SPANS, SUPPORT, JudgeExample, SupportPrediction
from ml.verdicts import CONTRADICTED, SUPPORTED, UNCERTAIN, UNRELATED
from verification.pipeline.judging import judge_items, save_judged
from verification.pipeline.steps import run_steps
from verification.registry.active import ActiveModels

POOL = 820
# Both sides of the first twins of the dev split, which the starter's anchor does not hold.
TWINS = 120
# The labels are for a claim as a whole, so each passage gets the rating that gives its verdict.
SCORES = {SUPPORTED: 5, UNCERTAIN: 3, CONTRADICTED: 2, UNRELATED: 1}


class Replay(Protocol):
    task: str
    kind: Item.Kind
    held_out: Sequence[Any]

    def documents(self) -> list[records.Document]: ...

    def suggest(self, project: Project) -> None:
        """Have the active model look at the items that wait for it."""

    def answer(self, item: Item) -> Content: ...

    def measure(self, project: Project, model: Path) -> tuple[list[Any], dict[str, Any]]:
        """A model's predictions for the held-out examples, and its figures."""


class WithoutVerifier(ActiveModels):
    """For the queue and the twins. It would cost a third more, and mostly pre-fills answers."""

    def predict(self, task: str, examples: Sequence[Any]) -> list[Any]:
        if task != SUPPORT:
            return super().predict(task, examples)
        unscored = ((LOWEST_SCORE,) * len(it.passages) for it in examples)
        return [SupportPrediction(scores, UNCERTAIN, None, 0, 0.0) for scores in unscored]


class Judge:
    task, kind = JUDGE, Item.Kind.RATING

    def __init__(
        self, claims: Callable[[Path, str], list[JudgeExample]], held_out: str, data: Path
    ) -> None:
        self.pool = {it.claim: it for it in claims(data, "train")[:POOL]}
        self.held_out: Sequence[Any] = claims(data, held_out)
        self.twins = datasets.load("near_misses", JUDGE, "dev", data)[:TWINS]

    def documents(self) -> list[records.Document]:
        documents = []
        for text, example in self.pool.items():
            claim = records.ClaimRecord(0, ((0, len(text)),))
            paper = PaperDraft(passages=tuple(map(PassageDraft, example.passages)))
            rated = records.RatedClaim(claim, records.Task(), paper.passages)
            marked = records.span_task("Public labels", [claim])
            link = records.LinkRecord(0, 0, len(text), "", paper, marked, [rated])
            documents.append(records.Document((SentenceDraft(text),), links=[link]))
        return documents

    def suggest(self, project: Project) -> None:
        waiting = project.items.filter(kind=self.kind, needs_suggestion=True).order_by("pk")
        items = waiting.select_related("sentence", "claim", "abstract__paper")
        for batch in batches(list(items.prefetch_related(*passage_lookups())), 50):
            save_judged(judge_items(batch, WithoutVerifier(project, ignore_progress)))

    def answer(self, item: Item) -> Content:
        outcome = self.pool[item.sentence.text].outcome
        return {
            "ratings": [
                {"score": SCORES[outcome], "contradicts": outcome == CONTRADICTED}
                for _ in item.passages
            ]
        }

    def measure(self, project: Project, model: Path) -> tuple[list[Any], dict[str, Any]]:
        found = ActiveModels(project, ignore_progress, {self.task: model}).judge_examples(
            self.held_out
        )
        cheaply = WithoutVerifier(project, ignore_progress, {self.task: model})
        twins = measure(JUDGE, self.twins, cheaply.judge_examples(self.twins))
        trusted = [
            it.outcome for it, own in zip(self.held_out, found, strict=True) if own.is_trusted
        ]
        return found, measure(JUDGE, self.held_out, found) | {
            "twins_true": twins["true_supported"],
            "twins_false": twins["false_supported"],
            "trusted": f"{trusted.count(SUPPORTED)} of {len(trusted)}",
        }


class Extractor:
    task, kind = SPANS, Item.Kind.SPANS

    def __init__(self, data: Path) -> None:
        self.pool = {it.text: it for it in marked_links(data, "train")[:POOL]}
        self.held_out: Sequence[Any] = marked_links(data, "dev")

    def documents(self) -> list[records.Document]:
        return [
            records.Document((SentenceDraft(text),), links=[records.LinkRecord(0, *it.link, "")])
            for text, it in self.pool.items()
        ]

    def suggest(self, project: Project) -> None:
        for _ in run_steps(project, ignore_progress):
            pass

    def answer(self, item: Item) -> Content:
        fragments = [list(span) for span in self.pool[item.sentence.text].spans]
        return {
            "claims": [{"sentence": item.sentence_id, "fragments": fragments}],
            "no_paper": False,
        }

    def measure(self, project: Project, model: Path) -> tuple[list[Any], dict[str, Any]]:
        found = ActiveModels(project, ignore_progress, {self.task: model}).predict(
            SPANS, self.held_out
        )
        return found, measure(SPANS, self.held_out, found)


REPLAYS: dict[str, Callable[[Path], Replay]] = {
    "climate": partial(Judge, climate_claims, "test"),
    "citations": partial(Judge, citing_claims, "dev"),
    "spans": Extractor,
}
