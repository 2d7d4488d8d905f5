"""Cancelling, retrying, recovering and scheduling jobs."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from jobs.kinds import KINDS
from jobs.models import Job, Worker, silent_since

MAX_ATTEMPTS = 5
KEEP_ROUTINE_JOBS = timedelta(days=1)


def cancel(job: Job) -> None:
    """Stop a waiting job now, and a running one at its next report."""
    row = Job.objects.filter(pk=job.pk)
    row.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, finished_at=timezone.now())
    row.filter(state=Job.State.RUNNING).update(cancel_requested=True)


def retry(job: Job) -> Job:
    return KINDS[job.kind].enqueue(**job.arguments)


def recover_lost_jobs() -> None:
    """Send again the jobs whose worker died, and those whose message never arrived."""
    now = timezone.now()
    lost = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=silent_since())
    lost.filter(cancel_requested=True).update(state=Job.State.CANCELLED, finished_at=now)
    lost.filter(attempts__gte=MAX_ATTEMPTS).update(
        state=Job.State.FAILED,
        finished_at=now,
        error=f"Its worker died {MAX_ATTEMPTS} times while running it, often a sign of too little "
        "memory. Look at the worker's log, then try again.",
    )
    lost.update(state=Job.State.QUEUED)

    # Behind a busy worker a job is merely waiting its turn, and needs no second message.
    busy = Job.objects.filter(state=Job.State.RUNNING).values("queue")
    overdue = Q(sent_at__lt=silent_since()) & ~Q(queue__in=busy)
    send_again(overdue & Q(queue__in=Worker.objects.alive().values("queue")))


def send_again(which: Q) -> None:
    for waiting in Job.objects.filter(which, state=Job.State.QUEUED, kind__in=KINDS).order_by("pk"):
        Job.objects.filter(pk=waiting.pk).update(sent_at=timezone.now())
        KINDS[waiting.kind].send(waiting.pk)


def enqueue_scheduled_jobs() -> None:
    now = timezone.now()
    for kind in KINDS.values():
        if kind.every is None:
            continue
        last = kind.latest()
        if last is None or (last.is_finished and last.created_at <= now - kind.every):
            kind.enqueue()
            Job.objects.filter(kind=kind.name, finished_at__lt=now - KEEP_ROUTINE_JOBS).delete()
