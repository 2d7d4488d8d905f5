"""Running the active models over a project's items. Their suggestions also decide its verdicts."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Q, QuerySet

from annotations.content import Content, RatingContent
from annotations.models import Item, Verdict, passage_lookups
from annotations.suggestions import record_suggestions
from corpus.models import Citation, Project, Sentence
from ml.progress import OnProgress, Progress
from ml.records import SupportExample, SupportPrediction
from verification import inference
from verification.claims import find_claims
from verification.model_files import local_folder
from verification.models import Task
from verification.versions import ITEM_KINDS, active_version

if TYPE_CHECKING:
    from ml.loading import LoadedModel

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
        version = active_version(task, project)
        model = inference.warm(task, local_folder(version), on_progress)
        suggested = _spans(items, model) if task == Task.SPANS else _ratings(items, model)
        with transaction.atomic():
            # If another model was activated meanwhile, these items wait for that one.
            if active_version(task, project) == version:
                record_suggestions(
                    str(version),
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
        .select_related("citation__sentence", "claim", "abstract")
        .prefetch_related(*passage_lookups())
    )
    return task, list(batch[: BATCH_SIZES[task]])


def _spans(items: Sequence[Item], model: "LoadedModel") -> Sequence[tuple[Content, float]]:
    return find_claims([item.citation for item in items if item.citation], model.predict)


def _ratings(items: Sequence[Item], model: "LoadedModel") -> Sequence[tuple[Content, float]]:
    examples = [
        SupportExample(str(item.claim), tuple(passage.text for passage in item.passages))
        for item in items
    ]
    return [(_as_content(found), found.confidence) for found in model.predict(examples)]


def _as_content(prediction: SupportPrediction) -> RatingContent:
    return {
        "ratings": [{"score": round(s, 2), "contradicts": False} for s in prediction.scores],
        "verdict": prediction.verdict,
        "reason": prediction.reason or "",
        "deciding": prediction.deciding,
    }
