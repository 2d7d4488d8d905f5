"""Cancelling, retrying, recovering and scheduling jobs."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import ForeignObjectRel, Q
from django.utils import timezone

from jobs.errors import OutdatedError
from jobs.kinds import KINDS
from jobs.models import Job, Queue, Worker, silent_since
from jobs.running import MAX_ATTEMPTS

KEEP_ROUTINE_JOBS = timedelta(days=1)


def cancel(job: Job) -> None:
    """Stop a waiting job now, and a running one at its next report."""
    row = Job.objects.filter(pk=job.pk)
    row.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, finished_at=timezone.now())
    row.filter(state=Job.State.RUNNING).update(cancel_requested=True)


@transaction.atomic
def retry(job: Job) -> Job:
    """Queue the same work again. Whatever showed the old job, such as a run, follows the new."""
    Job.objects.select_for_update().get(pk=job.pk)
    if later := Job.objects.filter(fingerprint=job.fingerprint, pk__gt=job.pk).last():
        raise OutdatedError(f"Job {job.pk} has been tried again already, as job {later.pk}.")
    again = KINDS[job.kind].enqueue(**job.arguments)
    for relation in Job._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel):
            name, rows = relation.field.name, relation.field.model._base_manager
            rows.filter(**{name: job}).update(**{name: again})
    return again


def recover_lost_jobs() -> None:
    """Send again the jobs whose worker died, and those whose message never arrived."""
    now = timezone.now()
    lost = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=silent_since())
    lost.filter(cancel_requested=True).update(state=Job.State.CANCELLED, finished_at=now)
    lost.filter(attempts__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED,
        finished_at=now,
        error=f"It was interrupted {MAX_ATTEMPTS} times, last when its worker died, which is often "
        "a sign of too little memory. Look at the worker's log, then try again.",
    )
    lost.update(state=Job.State.QUEUED)

    for queue in Queue:
        if workers := Worker.objects.alive().filter(queue=queue).count():
            send_again(Q(queue=queue, sent_at__lt=_passed_over_before(queue, workers)))


def _passed_over_before(queue: Queue, workers: int) -> datetime:
    """A job that was sent before this, and is still waiting, has lost its message.

    Behind busy workers a job is merely waiting its turn, unless one sent later has overtaken it.
    """
    running = Job.objects.filter(queue=queue, state=Job.State.RUNNING)
    sent = list(running.values_list("sent_at", flat=True))
    return silent_since() if len(sent) < workers else min(silent_since(), max(sent))


def send_again(which: Q) -> None:
    for waiting in Job.objects.filter(which, state=Job.State.QUEUED, kind__in=KINDS).order_by("pk"):
        Job.objects.filter(pk=waiting.pk).update(sent_at=timezone.now())
        if not KINDS[waiting.kind].send(waiting.pk):
            return


def enqueue_scheduled_jobs(*, even_if_early: bool = False) -> None:
    now = timezone.now()
    for kind in KINDS.values():
        if kind.every is None:
            continue
        last = kind.latest()
        if even_if_early or not last or (last.is_finished and last.created_at <= now - kind.every):
            kind.enqueue()
            Job.objects.filter(kind=kind.name, finished_at__lt=now - KEEP_ROUTINE_JOBS).delete()
