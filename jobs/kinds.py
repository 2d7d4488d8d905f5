"""Declaring background work, and asking for it.

@job(Queue.INTAKE, name="corpus.tasks.poll_feed")
def poll_feed(attempt: Attempt, *, feed_id: int) -> None: ...

poll_feed.enqueue(feed_id=feed.pk)
"""

import hashlib
import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import Any

from celery import shared_task
from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string

from jobs.models import Job, Queue
from jobs.running import execute

logger = logging.getLogger(__name__)

# Loaded with the first kind of job, so that a command that queues none starts without Celery.
import_string(settings.JOBS_CELERY_APP)

KINDS: dict[str, "JobKind"] = {}

_suppressed = ContextVar("jobs_suppressed", default=False)


class JobKind:
    """A function that runs as a Celery task, with a Job row for each call."""

    def __init__(
        self, function: Callable[..., Any], queue: Queue, every: timedelta | None, name: str = ""
    ) -> None:
        self.name = name or f"{function.__module__}.{function.__name__}"
        self.function = function
        self.queue = queue
        self.every = every

        def run(job_id: int) -> None:
            execute(job_id, function)

        self._task = shared_task(name=self.name)(run)
        KINDS[self.name] = self

    def enqueue(self, **arguments: Any) -> Job:
        """Record a job in the caller's transaction. An equal one still waiting is reused."""
        fields = {"kind": self.name, "arguments": arguments, "queue": self.queue}
        if _suppressed.get():
            return Job(state=Job.State.CANCELLED, **fields)
        with transaction.atomic():
            # The lock keeps a worker from starting the reused job before the caller's rows commit.
            queued, is_new = Job.objects.select_for_update().get_or_create(
                fingerprint=self._fingerprint(arguments),
                state=Job.State.QUEUED,
                attempts=0,
                defaults=fields,
            )
        if is_new:
            transaction.on_commit(lambda: self.send(queued.pk))
        return queued

    def latest(self, **arguments: Any) -> Job | None:
        """The newest job with these arguments, for showing its progress or its error."""
        return Job.objects.filter(fingerprint=self._fingerprint(arguments)).order_by("pk").last()

    def send(self, job_id: int) -> bool:
        """Whether the broker took the message."""
        try:
            with self._task.app.producer_or_acquire() as producer:
                # Left to itself it tries for six seconds, while somebody waits for a page.
                producer.connection.ensure_connection(max_retries=0)
                self._task.apply_async((job_id,), queue=self.queue.value, producer=producer)
        except Exception as error:  # Each transport has its own errors, and none loses the job.
            logger.warning("The broker refused job %s; it will be sent again: %s", job_id, error)
            return False
        return True

    def _fingerprint(self, arguments: dict[str, Any]) -> str:
        call = json.dumps([self.name, arguments], sort_keys=True)
        return hashlib.sha256(call.encode()).hexdigest()


def job(
    queue: Queue, *, name: str = "", every: timedelta | None = None
) -> Callable[[Callable[..., Any]], JobKind]:
    """Declare a kind of job. Its function must be safe to run twice. `every` schedules it.

    Stored jobs find their function by `name`, so it must never change. Without one the function's
    import path is used, and moving the function strands the jobs that are waiting.
    """
    return lambda function: JobKind(function, queue, every, name)


@contextmanager
def jobs_suppressed() -> Iterator[None]:
    """Enqueue nothing, for a command that does the work itself."""
    token = _suppressed.set(True)
    try:
        yield
    finally:
        _suppressed.reset(token)
