"""One attempt at a job: taking it, reporting progress and recording how it ended."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from jobs.clearance import Clearance, clearance
from jobs.errors import PASSING_DATABASE_ERRORS, JobStopped, UserError
from jobs.models import Job, silent_since
from jobs.redaction import redact
from jobs.text import storable
from ml.errors import ModelError
from ml.progress import Progress

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

MAX_ATTEMPTS = 5
REPORT_EVERY_SECONDS = 0.5
RECONNECT_EVERY_SECONDS = 0.5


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
        if not wanted.update(done=done, total=total, message=message, **_sign_of_life()):
            raise JobStopped

    def on_progress(self, progress: Progress) -> None:
        """`report`, as the callback that models take."""
        self.report(progress.done, progress.total, progress.message)

    def row(self) -> QuerySet[Job]:
        """The job's row, for as long as no later attempt has taken it over."""
        return Job.objects.filter(
            pk=self.job.pk, attempts=self.job.attempts, state__in=Job.UNFINISHED
        )

    def finish(self, state: Job.State, **fields: Any) -> None:
        self.row().update(state=state, finished_at=timezone.now(), **fields)

    def hand_back(self) -> None:
        """Queue the job again. Its message is spent, so it is dated as overdue for another."""
        self.row().update(state=Job.State.QUEUED, sent_at=silent_since())


def _sign_of_life() -> dict[str, Any]:
    """A worker that only stalled thereby keeps its job, if no other has taken it meanwhile."""
    return {"state": Job.State.RUNNING, "heartbeat_at": timezone.now()}


def execute(job_id: int, function: Callable[..., Any]) -> None:
    """Run a queued job. A second delivery of the same id does nothing."""
    try:
        if attempt := _patiently(lambda: _take(job_id)):
            _run(attempt, function)
    except PASSING_DATABASE_ERRORS as error:
        logger.warning("Job %s is left until the database is back: %s", job_id, error)


@transaction.atomic
def _take(job_id: int) -> Attempt | None:
    now = timezone.now()
    taken = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING,
        attempts=F("attempts") + 1,
        started_at=now,
        heartbeat_at=now,
        done=0,
        total=0,
    )
    return Attempt(Job.objects.get(pk=job_id)) if taken else None


def _run(attempt: Attempt, function: Callable[..., Any]) -> None:
    def finish(state: Job.State, **fields: Any) -> None:
        _patiently(lambda: attempt.finish(state, **fields))

    def fail(message: str) -> None:
        finish(Job.State.FAILED, error=redact(storable(message)))

    try:
        with (
            heartbeat(lambda: attempt.row().update(**_sign_of_life())),
            clearance(Clearance.UNDECLARED),
        ):
            result = function(attempt, **attempt.job.arguments)
        finish(Job.State.SUCCEEDED, result=result)
    except JobStopped:
        finish(Job.State.CANCELLED)
    except (UserError, ModelError) as error:
        fail(str(error))
    except PASSING_DATABASE_ERRORS as error:
        logger.warning("The database interrupted %s: %s", attempt.job, error)
        if attempt.job.attempts < MAX_ATTEMPTS:
            _patiently(attempt.hand_back)
        else:
            fail(
                f"It was interrupted {attempt.job.attempts} times, last by the database "
                f"({str(error).strip()}). Look at the database's log, then try again."
            )
    except Exception as error:
        logger.exception("%s failed", attempt.job)
        fail(f"{type(error).__name__}: {error}. The worker's log has the details.")
    except BaseException:
        # The worker is being stopped, so the next one need not wait for the heartbeat to lapse.
        with suppress(*PASSING_DATABASE_ERRORS):
            attempt.hand_back()
        raise


def _patiently(step: Callable[[], Result]) -> Result:
    """Wait out a restart of the database. After a longer outage, the job is recovered as lost."""
    deadline = time.monotonic() + settings.JOB_LOST_AFTER_SECONDS
    while True:
        try:
            return step()
        except PASSING_DATABASE_ERRORS:
            connection.close()
            if time.monotonic() > deadline:
                raise
            time.sleep(RECONNECT_EVERY_SECONDS)


def try_to(beat: Callable[[], object]) -> None:
    """One beat. Whatever goes wrong with it, there must be a next."""
    try:
        beat()
    except Exception as error:
        is_surprise = not isinstance(error, PASSING_DATABASE_ERRORS)
        logger.warning("Missed a heartbeat: %s", error, exc_info=is_surprise)
        connection.close()


@contextmanager
def heartbeat(beat: Callable[[], object]) -> Iterator[None]:
    """Call `beat` from a thread, often enough that a long model call never looks like a crash."""
    stopped = threading.Event()

    def keep_beating() -> None:
        while not stopped.wait(settings.JOB_LOST_AFTER_SECONDS / 9):
            try_to(beat)
        connection.close()

    thread = threading.Thread(target=keep_beating, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
