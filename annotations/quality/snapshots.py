"""Figures at a cost that does not grow: a small project is counted now, a large one by a worker."""

from datetime import timedelta
from typing import Any, Generic, NamedTuple, TypeVar

from django.db.models import QuerySet
from django.utils import timezone

from annotations.quality.figures import ProjectFigures, project_figures
from annotations.quality.tasks import count_figures
from corpus.models import Project
from jobs.kinds import JobKind
from jobs.models import Job

MOST_ITEMS_COUNTED_LIVE = 2_000
FRESH_FOR = timedelta(minutes=5)

T = TypeVar("T")


class Snapshot(NamedTuple, Generic[T]):
    figures: T | None  # None until a large project's first count ends.
    job: Job | None = None  # The newest count of a large project, finished or not.


def current_figures(project: Project) -> Snapshot[ProjectFigures]:
    if is_large(project.items.all()):
        return latest_count(count_figures, project)
    return Snapshot(project_figures(project))


def is_large(rows: QuerySet[Any]) -> bool:
    return rows.order_by()[MOST_ITEMS_COUNTED_LIVE:].exists()


def latest_count(counting: JobKind, project: Project) -> Snapshot[Any]:
    """The newest figures that are ready. If they are stale, a job to count again is queued."""
    job = counting.latest(project_id=project.pk)
    if job is None or (job.finished_at and job.finished_at < timezone.now() - FRESH_FOR):
        job = counting.enqueue(project_id=project.pk)
    if job.state == Job.State.SUCCEEDED:
        return Snapshot(job.result, job)
    counted = Job.objects.filter(fingerprint=job.fingerprint, state=Job.State.SUCCEEDED)
    return Snapshot(counted.order_by("pk").values_list("result", flat=True).last(), job)
