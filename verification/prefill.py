"""Running the active models over a project's items. Their suggestions also decide its verdicts."""

from collections.abc import Iterator, Sequence
from functools import partial

from django.db import transaction
from django.db.models import Q, QuerySet

from annotations.content import Content
from annotations.models import Item, Verdict, passage_lookups
from annotations.suggestions import record_suggestions
from corpus.models import Citation, Project, Sentence
from ml.progress import OnProgress, Progress
from verification.active import ActiveModels
from verification.claims import find_claims
from verification.models import Task
from verification.ratings import suggest_ratings
from verification.versions import ITEM_KINDS

# Small, so that the first verdicts show while the rest are still being scored.
BATCH_SIZES: dict[str, int] = {Task.SPANS: 16, Task.SUPPORT: 4}
MESSAGES: dict[str, str] = {Task.SPANS: "Finding claims", Task.SUPPORT: "Reading abstracts"}


def pending_items(project: Project) -> QuerySet[Item]:
    return project.items.filter(needs_suggestion=True)


def unsynced_citations() -> set[int]:
    """Citations that have no item yet, or whose verdict has not heard what their look-up found."""
    cited = Citation.objects.exclude(sentence__kind=Sentence.Kind.REFERENCE).order_by()
    unheard = cited.exclude(state=Citation.State.PENDING).filter(
        Q(verdicts__reason=Verdict.Reason.PENDING) | Q(abstract__isnull=False),
        verdicts__is_current=True,
        verdicts__claim__isnull=False,
        verdicts__item=None,
    )
    return {
        *cited.filter(items=None).values_list("pk", flat=True),
        *unheard.values_list("pk", flat=True),
    }


def prefill(project: Project, on_progress: OnProgress) -> Iterator[None]:
    """Give every pending item its suggestion, yielding after each batch."""
    done = 0
    while batch := _next_batch(project):
        task, items = batch
        total = done + pending_items(project).count()
        on_progress(Progress(task, done, total, message=f"{MESSAGES[task]}…"))
        models = ActiveModels(project, on_progress)
        suggested = _spans(items, models) if task == Task.SPANS else suggest_ratings(items, models)
        with transaction.atomic():
            # If another model was activated meanwhile, these items wait for that one.
            if models.are_still_active():
                record_suggestions(
                    str(models),
                    [(item, *found) for item, found in zip(items, suggested, strict=True)],
                )
        done += len(items)
        yield


def _next_batch(project: Project) -> tuple[str, list[Item]] | None:
    """Newest article first, so that a check does not wait for a large import or a refresh."""
    pending = pending_items(project).order_by("-sentence__article_id", "kind", "pk")
    kind = pending.values_list("kind", flat=True).first()
    if kind is None:
        return None
    task = next(task for task, its_kind in ITEM_KINDS.items() if its_kind == kind)
    batch = (
        pending.filter(kind=kind)
        .select_related("sentence", "citation__sentence", "claim", "abstract__paper")
        .prefetch_related(*passage_lookups())
    )
    return task, list(batch[: BATCH_SIZES[task]])


def _spans(items: Sequence[Item], models: ActiveModels) -> Sequence[tuple[Content, float]]:
    citations = [item.citation for item in items if item.citation]
    return find_claims(citations, partial(models.predict, Task.SPANS))
