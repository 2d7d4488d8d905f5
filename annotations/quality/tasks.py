from annotations.quality.figures import ProjectFigures, project_figures
from corpus.models import Project
from jobs.kinds import job
from jobs.models import Job, Queue
from jobs.running import Attempt


@job(Queue.INTAKE, name="annotations.quality.tasks.count_figures")
def count_figures(attempt: Attempt, *, project_id: int) -> ProjectFigures | None:
    """The job's result is the stored copy of the figures."""
    forget_earlier_counts(attempt)
    project = Project.objects.filter(pk=project_id).first()
    return project_figures(project) if project else None


def forget_earlier_counts(attempt: Attempt) -> None:
    """Delete old counts. The newest is kept, and shown until the running one ends."""
    earlier = Job.objects.filter(fingerprint=attempt.job.fingerprint, state=Job.State.SUCCEEDED)
    earlier.exclude(pk__in=earlier.order_by("-pk").values("pk")[:1]).delete()
