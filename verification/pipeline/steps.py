"""Running the active models over a project's items. Their suggestions also decide its verdicts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from annotations.answers.content import Content
from annotations.items.searches import record_evidence, searches_to_select
from annotations.items.story import claim_whole_sentences
from annotations.items.suggestions import record_suggestions
from annotations.models import DETECTIONS, FlagKind, Item, Search, Verdict, passage_lookups
from corpus.models import Article, Citation, Paper, Project, Sentence
from ml.progress import OnProgress, Progress
from verification.models import Task
from verification.pipeline.detection import detect, record_detections, unclaimed, unread_sentences
from verification.pipeline.judging import judge_items, save_judged
from verification.pipeline.selection import select_evidence
from verification.pipeline.spans import find_claims
from verification.pipeline.story import place_sentences, record_placing, unplaced_articles
from verification.registry.active import ActiveModels

# Stores what the models made of a batch, under the name of their versions.
Store = Callable[[str], None]


@dataclass(frozen=True)
class Step:
    """One kind of work for the models. It reads a batch outside any transaction."""

    task: str
    message: str
    # Small, so that verdicts show while the rest are still being scored.
    batch_size: int
    waiting: QuerySet[Any]
    to_article: str
    read: Callable[[Project, Sequence[Any], ActiveModels], Store]

    def newest_first(self) -> QuerySet[Any]:
        return self.waiting.order_by(f"-{self.to_article}", "pk")


def has_work(project: Project, article: Article) -> bool:
    return any(
        step.waiting.filter(**{step.to_article: article.pk}).exists() for step in _steps(project)
    )


def articles_with_work(project: Project, article_ids: Sequence[int]) -> set[int]:
    return {
        article_id
        for step in _steps(project)
        for article_id in step.waiting.filter(**{f"{step.to_article}__in": article_ids})
        .prefetch_related(None)
        .values_list(step.to_article, flat=True)
    }


def projects_with_work() -> set[int]:
    waiting = [
        Item.objects.filter(needs_suggestion=True).values_list("project", flat=True),
        Sentence.objects.filter(needs_detection=True).values_list("article__project", flat=True),
        Article.objects.filter(needs_placing=True).values_list("project", flat=True),
        searches_to_select().values_list("project", flat=True),
    ]
    ids = {pk for rows in waiting for pk in rows.order_by().distinct()}
    return set(Project.objects.filter(pk__in=ids, is_scratch=False).values_list("pk", flat=True))


def unsynced_citations() -> set[int]:
    """Citations that have no item, or whose verdict does not reflect their paper's state."""
    cited = Citation.objects.checked().order_by()
    unheard = cited.exclude(state=Citation.State.PENDING).filter(
        Q(verdicts__reason=Verdict.Reason.PENDING) | Q(abstract__isnull=False),
        verdicts__is_current=True,
        verdicts__claim__isnull=False,
        verdicts__item=None,
    )
    unwarned = Verdict.objects.filter(
        is_current=True,
        claim__isnull=False,
        citation__paper__notice__in=[Paper.Notice.RETRACTED, Paper.Notice.CONCERN],
    ).exclude(flag_kinds__contains=FlagKind.RETRACTED)
    return {
        *unwarned.values_list("citation__pk", flat=True),
        *cited.filter(items=None).values_list("pk", flat=True),
        *unheard.values_list("pk", flat=True),
    }


def run_steps(project: Project, on_progress: OnProgress) -> Iterator[None]:
    """Do all that waits for a model, yielding after each batch."""
    steps, done, total = _steps(project), 0, 0
    while step := _next_step(steps):
        # The first batches are smaller still, so that the first verdict shows at once.
        batch = list(step.newest_first()[: min(done + 1, step.batch_size)])
        if done + len(batch) > total:
            total = done + sum(each.waiting.count() for each in steps)
        on_progress(Progress(step.task, done, total, message=f"{step.message}…"))
        project.refresh_from_db(fields=["detection_threshold"])
        models = ActiveModels(project, on_progress)
        store = step.read(project, batch, models)
        with transaction.atomic():
            unchanged = Project.objects.filter(detection_threshold=project.detection_threshold)
            # If another model or threshold was chosen meanwhile, the batch waits for that one.
            if models.are_still_active() and unchanged.filter(pk=project.pk).exists():
                store(str(models))
        done += len(batch)
        yield


def _steps(project: Project) -> list[Step]:
    """The models' steps, with those nearest to a verdict first."""
    items = project.items.filter(needs_suggestion=True).select_related("sentence")
    ratings = (
        items.filter(kind=Item.Kind.RATING)
        .select_related("citation__sentence", "claim", "abstract__paper")
        .prefetch_related(*passage_lookups())
    )
    links = items.filter(~DETECTIONS, kind=Item.Kind.SPANS).select_related(
        "citation__sentence__article"
    )
    searches = searches_to_select().filter(project=project).select_related("claim")
    path, detecting = "sentence__article", "Finding claims that cite nothing"
    return [
        Step(Task.SUPPORT, "Reading the evidence", 4, ratings, path, _rate),
        Step(Task.SELECTION, "Choosing evidence", 4, searches, f"claim__{path}", _select),
        Step(Task.SPANS, "Finding claims", 16, links, path, _mark_spans),
        Step(Task.SPANS, "Reading the whole story", 1, unplaced_articles(project), "pk", _place),
        Step(Task.CHECKWORTHY, detecting, 32, items.filter(DETECTIONS), path, _detect_again),
        Step(Task.CHECKWORTHY, detecting, 32, unread_sentences(project), "article", _detect),
    ]


def _next_step(steps: Sequence[Step]) -> Step | None:
    """Newest article first, so that a check does not wait for a large import or a refresh."""
    newest = [
        (step.newest_first().values_list(step.to_article, flat=True).first(), step)
        for step in steps
    ]
    waiting = [(article_id, step) for article_id, step in newest if article_id]
    return max(waiting, key=lambda pair: pair[0])[1] if waiting else None


def _suggesting(items: Sequence[Item], found: Sequence[tuple[Content, float]]) -> Store:
    suggestions = [(item, *each) for item, each in zip(items, found, strict=True)]
    return partial(record_suggestions, suggestions=suggestions)


def _rate(project: Project, items: Sequence[Item], models: ActiveModels) -> Store:
    judged = judge_items(items, models)
    return lambda _: save_judged(judged)


def _select(project: Project, searches: Sequence[Search], models: ActiveModels) -> Store:
    chosen = list(zip(searches, select_evidence(searches, models), strict=True))
    return partial(record_evidence, chosen=chosen)


def _mark_spans(project: Project, items: Sequence[Item], models: ActiveModels) -> Store:
    citations = [item.citation for item in items if item.citation]
    if unwritten := [each.pk for each in citations if each.origin == Citation.Origin.STORY]:
        return lambda _: claim_whole_sentences(unwritten)
    return _suggesting(items, find_claims(citations, partial(models.predict, Task.SPANS)))


def _place(project: Project, articles: Sequence[Article], models: ActiveModels) -> Store:
    [placing] = map(place_sentences, articles)
    return lambda _: record_placing(placing)


def _detect_again(project: Project, items: Sequence[Item], models: ActiveModels) -> Store:
    found = detect([item.sentence for item in items], project.detection_threshold, models)
    return _suggesting(items, [(each.content, each.confidence) for each in found])


def _detect(project: Project, sentences: Sequence[Sentence], models: ActiveModels) -> Store:
    found = detect(unclaimed(sentences), project.detection_threshold, models)
    return partial(record_detections, project, read=sentences, found=found)
