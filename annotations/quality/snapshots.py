"""Figures at a cost that does not grow: a small project is counted now, a large one by a worker."""

from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from annotations.quality.figures import ProjectFigures, project_figures
from annotations.quality.tasks import count_figures
from corpus.models import Project
from jobs.models import Job

MOST_ITEMS_COUNTED_LIVE = 2_000
FRESH_FOR = timedelta(minutes=5)


class Snapshot(NamedTuple):
    figures: ProjectFigures | None  # None until a large project's first count ends.
    job: Job | None = None  # The newest count of a large project, finished or not.


def current_figures(project: Project) -> Snapshot:
    """The newest figures that cost no wait. If they are stale, a worker is asked for new ones."""
    if not project.items.all()[MOST_ITEMS_COUNTED_LIVE:].exists():
        return Snapshot(project_figures(project))
    job = count_figures.latest(project_id=project.pk)
    if job is None or (job.finished_at and job.finished_at < timezone.now() - FRESH_FOR):
        job = count_figures.enqueue(project_id=project.pk)
    if job.state == Job.State.SUCCEEDED:
        return Snapshot(job.result, job)
    counted = Job.objects.filter(fingerprint=job.fingerprint, state=Job.State.SUCCEEDED)
    return Snapshot(counted.order_by("pk").values_list("result", flat=True).last(), job)
