from datetime import timedelta

from annotations.consensus.storing import apply_overlap
from annotations.interchange import uploads
from annotations.items.sources import trace_older_evidence
from corpus.models import Project
from jobs.kinds import job
from jobs.models import Queue
from jobs.running import Attempt


@job(Queue.INTAKE, name="annotations.tasks.follow_overlap")
def follow_overlap(attempt: Attempt, *, project_id: int) -> None:
    if project := Project.objects.filter(pk=project_id).first():
        apply_overlap(project, attempt.report)


@job(Queue.INTAKE, name="annotations.tasks.remove_stale_uploads", every=timedelta(days=1))
def remove_stale_uploads(attempt: Attempt) -> None:
    uploads.remove_stale_files()


@job(Queue.INTAKE, name="annotations.tasks.trace_evidence", every=timedelta(days=1))
def trace_evidence(attempt: Attempt) -> None:
    trace_older_evidence()
