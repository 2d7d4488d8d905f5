"""One attempt at a job: taking it, reporting progress and recording how it ended."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import F, QuerySet
from django.utils import timezone

from jobs.errors import JobStopped, UserError
from jobs.models import Job
from ml.errors import ModelError
from ml.progress import Progress

logger = logging.getLogger(__name__)

REPORT_EVERY_SECONDS = 0.5


class Attempt:
    """What a job's function gets as its first argument."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported_at = -REPORT_EVERY_SECONDS

    def report(self, done: int = 0, total: int = 0, message: str = "") -> None:
        """Record progress. Raises JobStopped if the job should not go on."""
        if time.monotonic() - self._reported_at < REPORT_EVERY_SECONDS and 0 < done < total:
            return
        self._reported_at = time.monotonic()
        wanted = self.row().filter(cancel_requested=False)
        if not wanted.update(done=done, total=total, message=message, heartbeat_at=timezone.now()):
            raise JobStopped

    def on_progress(self, progress: Progress) -> None:
        """`report`, as the callback that models take."""
        self.report(progress.done, progress.total, progress.message)

    def row(self) -> QuerySet[Job]:
        """The job's row, for as long as no later attempt has taken it over."""
        return Job.objects.filter(
            pk=self.job.pk, attempts=self.job.attempts, state=Job.State.RUNNING
        )

    def finish(self, state: Job.State, **fields: Any) -> None:
        self.row().update(state=state, finished_at=timezone.now(), **fields)


def execute(job_id: int, function: Callable[..., Any]) -> None:
    """Run a queued job. A second delivery of the same id does nothing."""
    now = timezone.now()
    taken = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, started_at=now, heartbeat_at=now
    )
    if not taken:
        return
    attempt = Attempt(Job.objects.get(pk=job_id))
    try:
        with heartbeat(lambda: attempt.row().update(heartbeat_at=timezone.now())):
            result = function(attempt, **attempt.job.arguments)
    except JobStopped:
        attempt.finish(Job.State.CANCELLED)
    except (UserError, ModelError) as error:
        attempt.finish(Job.State.FAILED, error=str(error))
    except Exception as error:
        logger.exception("%s failed", attempt.job)
        attempt.finish(
            Job.State.FAILED,
            error=f"{type(error).__name__}: {error}. The worker's log has the details.",
        )
    except BaseException:
        # The worker is being stopped, so the next one need not wait for the heartbeat to lapse.
        attempt.row().update(state=Job.State.QUEUED)
        raise
    else:
        attempt.finish(Job.State.SUCCEEDED, result=result)


@contextmanager
def heartbeat(beat: Callable[[], object]) -> Iterator[None]:
    """Call `beat` from a thread, often enough that a long model call never looks like a crash."""
    stopped = threading.Event()

    def keep_beating() -> None:
        while not stopped.wait(settings.JOB_LOST_AFTER_SECONDS / 9):
            try:
                beat()
            except DatabaseError as error:
                logger.warning("Missed a heartbeat: %s", error)
                connection.close()
        connection.close()

    thread = threading.Thread(target=keep_beating, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
