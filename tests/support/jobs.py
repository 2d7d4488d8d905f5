"""A trivial kind of job, and ways to run it."""

from datetime import timedelta

from django.utils import timezone

from jobs.kinds import job
from jobs.models import Job, Queue
from jobs.running import execute

LONG_AGO = timezone.now() - timedelta(hours=1)


@job(Queue.INTAKE)
def double(attempt, *, number):
    return number * 2


def run(queued, function=double.function):
    execute(queued.pk, function)
    queued.refresh_from_db()
    return queued


def failing_with(error):
    def fail(attempt, **arguments):
        raise error

    return fail


def abandoned(**fields):
    queued = double.enqueue(number=1)
    fields = {"attempts": 1, "heartbeat_at": LONG_AGO, "sent_at": LONG_AGO} | fields
    Job.objects.filter(pk=queued.pk).update(state=Job.State.RUNNING, **fields)
    return Job.objects.get(pk=queued.pk)
