import time
from collections.abc import Callable, Iterator
from datetime import timedelta

from django.utils import timezone

import verification.pipeline.intake
import verification.reports.overview
import verification.training.unlabelled.launching  # noqa: F401 - declares its job
from annotations.items.sync import pass_on, sync_citations
from annotations.models import Item
from annotations.models.imports import KEEP_UNIMPORTED
from corpus.models import Project
from jobs.kinds import JobKind, job
from jobs.models import Queue
from jobs.running import Attempt
from jobs.storage import using_storage
from ml.progress import OnProgress
from verification.models import ModelVersion, StoredDataset, TrainingRun, WaitingCheck
from verification.pipeline.gathering import gather, projects_with_searches
from verification.pipeline.steps import projects_with_work, run_steps, unsynced_citations
from verification.registry.dataset_files import DATASETS, fetch_public_data
from verification.registry.model_files import MODELS
from verification.registry.stored_folders import delete_abandoned
from verification.signals import turn_ended
from verification.training.comparing import compare_with_active
from verification.training.curves import Curve, learning_curve
from verification.training.running import carry_out

TURN_SECONDS = 10


@job(Queue.CHECKS, name="verification.tasks.prefill_project")
def run_pipeline(attempt: Attempt, *, project_id: int) -> None:
    _take_turn(run_pipeline, run_steps, attempt, project_id)


@job(Queue.INTAKE, name="verification.tasks.gather_evidence")
def gather_evidence(attempt: Attempt, *, project_id: int) -> None:
    """On the queue that waits for the network, so that the models never do."""
    _take_turn(gather_evidence, gather, attempt, project_id)


def _take_turn(
    kind: JobKind,
    work: Callable[[Project, OnProgress], Iterator[None]],
    attempt: Attempt,
    project_id: int,
) -> None:
    """Work for one turn and then queue again, so that a large project does not hold up others."""
    deadline = time.monotonic() + TURN_SECONDS
    for project in Project.objects.filter(pk=project_id):
        for _ in work(project, attempt.on_progress):
            if time.monotonic() > deadline:
                kind.enqueue(project_id=project_id)
                break
    turn_ended.send(Project, project_id=project_id)


@job(Queue.CHECKS, name="verification.tasks.catch_up", every=timedelta(minutes=10))
def catch_up(attempt: Attempt) -> None:
    """Pick up work whose signal was lost in a crash, whose model or whose search had failed."""
    sync_citations(unsynced_citations())
    outdated = Item.objects.filter(sentence__article__replaced_by__isnull=False)
    unretired = outdated.exclude(state=Item.State.RETIRED)
    for article_id in set(unretired.values_list("sentence__article", flat=True)):
        pass_on(article_id)
    for project_id in projects_with_work():
        run_pipeline.enqueue(project_id=project_id)
    for project_id in projects_with_searches():
        gather_evidence.enqueue(project_id=project_id)
    yesterday = timezone.now() - timedelta(days=1)
    Project.objects.filter(is_scratch=True, created_at__lt=yesterday).delete()
    WaitingCheck.objects.filter(created_at__lt=timezone.now() - KEEP_UNIMPORTED).delete()


@job(Queue.INTAKE, name="verification.tasks.clear_storage", every=timedelta(days=1))
def clear_storage(attempt: Attempt) -> None:
    with using_storage("delete half-stored models and data sets"):
        for kind, rows in ((MODELS, ModelVersion.objects), (DATASETS, StoredDataset.objects)):
            delete_abandoned(kind, set(rows.values_list("storage_folder", flat=True)))


@job(Queue.TRAINING, name="verification.tasks.train")
def train(attempt: Attempt, *, run_id: int) -> dict[str, int]:
    return {"version_id": carry_out(TrainingRun.objects.get(pk=run_id), attempt.on_progress).pk}


@job(Queue.TRAINING, name="verification.tasks.compare")
def compare(attempt: Attempt, *, version_id: int, project_id: int | None) -> dict[str, int]:
    version = ModelVersion.objects.get(pk=version_id)
    project = Project.objects.get(pk=project_id) if project_id else None
    return {"comparison_id": compare_with_active(version, project, attempt.on_progress).pk}


@job(Queue.TRAINING, name="verification.tasks.measure_curve")
def measure_curve(attempt: Attempt, *, project_id: int, task: str) -> Curve | None:
    project = Project.objects.filter(pk=project_id).first()
    return learning_curve(task, project, attempt.on_progress) if project else None


@job(Queue.TRAINING, name="verification.tasks.fetch_dataset")
def fetch_dataset(attempt: Attempt, *, name: str) -> None:
    fetch_public_data(name, None, attempt.on_progress)
