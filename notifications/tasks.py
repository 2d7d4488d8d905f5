"""News is a row until it has become deliveries, so a signal or a worker may be lost at any time."""

import time
from collections.abc import Callable
from datetime import timedelta

from corpus.models import CheckRequest, NoticeChange
from jobs.kinds import JobKind, job
from jobs.models import Queue
from jobs.running import Attempt
from notifications import checks, notices, sending

TURN_SECONDS = 3


@job(Queue.INTAKE, name="notifications.tasks.catch_up", every=timedelta(minutes=1))
def catch_up(attempt: Attempt) -> None:
    sending.forget_old()
    if NoticeChange.objects.exists():
        report_notices.enqueue()
    if CheckRequest.objects.exists():
        report_checks.enqueue()
    _deliver_if_due()


@job(Queue.INTAKE, name="notifications.tasks.report_notices")
def report_notices(attempt: Attempt) -> None:
    # Sending waits for the last, so that a file with many notices makes one mail.
    if _take_turn(report_notices, notices.report_next_change):
        _deliver_if_due()


@job(Queue.INTAKE, name="notifications.tasks.report_checks")
def report_checks(attempt: Attempt) -> None:
    checks.report_finished()
    _deliver_if_due()


@job(Queue.INTAKE, name="notifications.tasks.deliver")
def deliver(attempt: Attempt) -> None:
    _take_turn(deliver, lambda: sending.send_next(attempt.job))


def _deliver_if_due() -> None:
    if sending.due().exists():
        deliver.enqueue()


def _take_turn(kind: JobKind, step: Callable[[], bool]) -> bool:
    """Step until there is no more to do, which gives True, or else queue again after a while."""
    deadline = time.monotonic() + TURN_SECONDS
    while step():
        if time.monotonic() > deadline:
            kind.enqueue()
            return False
    return True
