"""Jobs and workers while the database or the broker is away."""

import threading

import pytest
from celery import Celery
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone
from kombu import Connection

from jobs import control, running
from jobs.models import Job, Queue, Worker
from jobs.running import MAX_ATTEMPTS, heartbeat
from jobs.worker import BEATS_OF_GRACE, Upkeep
from tests.support.jobs import LONG_AGO, abandoned, double, failing_with, run

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(running, "RECONNECT_EVERY_SECONDS", 0)


class Outage:
    """Fails the next `queries` queries."""

    queries = 0

    def __call__(self, execute, *arguments):
        if self.queries > 0:
            self.queries -= 1
            raise OperationalError("the server closed the connection")
        return execute(*arguments)


@pytest.fixture
def outage():
    with connection.execute_wrapper(wrapper := Outage()):
        yield wrapper


def add_worker(name="one"):
    Worker.objects.create(name=name, queue=Queue.INTAKE, seen_at=timezone.now())


def waiting_since_long_ago(sent):
    queued = double.enqueue(number=2)
    Job.objects.filter(pk=queued.pk).update(sent_at=LONG_AGO)
    sent.clear()
    return queued


def test_a_job_that_the_database_interrupts_is_sent_again(sent, outage):
    def interrupted(attempt, number):
        outage.queries = 3
        attempt.report()

    add_worker()
    queued = run(double.enqueue(number=4), interrupted)
    control.recover_lost_jobs()
    assert sent == [queued.pk, queued.pk]
    assert run(queued).result == 8


def test_a_database_error_that_never_passes_fails_the_job_in_words():
    queued = double.enqueue(number=1)
    for _ in range(MAX_ATTEMPTS):
        run(queued, failing_with(OperationalError("disk is full")))
    assert queued.state == Job.State.FAILED
    assert "database (disk is full)" in queued.error


def test_a_job_begins_and_ends_across_restarts_of_the_database(outage):
    def ends_in_an_outage(attempt, number):
        outage.queries = 3
        return "done"

    queued = double.enqueue(number=1)
    outage.queries = 3
    run(queued, ends_in_an_outage)
    assert (queued.state, queued.result, queued.attempts) == (Job.State.SUCCEEDED, "done", 1)


def test_after_a_long_outage_the_job_is_left_for_recovery(outage, settings):
    settings.JOB_LOST_AFTER_SECONDS = 0
    queued = double.enqueue(number=1)
    outage.queries = 1
    assert run(queued).state == Job.State.QUEUED


@pytest.mark.parametrize(
    "function", [lambda attempt, number: object(), failing_with(ValueError("a \0 in it"))]
)
def test_an_end_that_cannot_be_stored_as_it_is_fails_visibly(function):
    failed = run(double.enqueue(number=1), function)
    assert failed.state == Job.State.FAILED
    assert "\0" not in failed.error


def test_the_heartbeat_outlives_any_error(settings):
    settings.JOB_LOST_AFTER_SECONDS = 0.01
    errors, survived = [InterfaceError(), KeyError()], threading.Event()

    def beat():
        if errors:
            raise errors.pop()
        survived.set()

    with heartbeat(beat):
        assert survived.wait(30)


def test_after_an_outage_living_workers_get_time_to_renew_their_heartbeats(sent, outage):
    upkeep = Upkeep([Queue.INTAKE])
    for _ in range(BEATS_OF_GRACE + 1):
        upkeep.beat()
    silent = Job.objects.filter(pk=abandoned().pk)
    outage.queries = 1
    with pytest.raises(OperationalError):
        upkeep.beat()
    for _ in range(BEATS_OF_GRACE):
        upkeep.beat()
    assert silent.get().state == Job.State.RUNNING
    upkeep.beat()
    assert silent.get().state == Job.State.QUEUED


def test_scheduled_jobs_run_early_after_a_crash(sent, monkeypatch):
    monkeypatch.setattr(double, "every", timezone.now() - LONG_AGO)
    monkeypatch.setattr(control, "KINDS", {double.name: double})
    upkeep = Upkeep([Queue.INTAKE])
    upkeep.beat()
    Job.objects.update(state=Job.State.SUCCEEDED)
    upkeep.beat()
    assert Job.objects.count() == 1
    Upkeep([Queue.INTAKE]).beat()
    assert Job.objects.count() == 2


def test_a_job_that_waits_its_turn_gets_no_second_message(sent):
    add_worker()
    abandoned(heartbeat_at=timezone.now())
    waiting_since_long_ago(sent)
    control.recover_lost_jobs()
    assert sent == []


def test_a_lost_message_is_sent_again_though_the_queue_is_never_idle(sent):
    add_worker()
    abandoned(heartbeat_at=timezone.now(), sent_at=timezone.now())
    overtaken = waiting_since_long_ago(sent)
    control.recover_lost_jobs()
    control.recover_lost_jobs()
    assert sent == [overtaken.pk]


def test_a_lost_message_is_sent_again_while_one_of_two_workers_is_idle(sent):
    add_worker("busy")
    add_worker("idle")
    abandoned(heartbeat_at=timezone.now())
    waiting = waiting_since_long_ago(sent)
    control.recover_lost_jobs()
    assert sent == [waiting.pk]


def test_a_broker_that_is_down_is_tried_once_and_loses_no_job(monkeypatch):
    tries = []

    def refuse(_):
        tries.append(1)
        raise ConnectionRefusedError

    with Celery(broker="redis://127.0.0.1:0", set_as_current=False) as app:
        monkeypatch.setattr(Connection, "_establish_connection", refuse)
        monkeypatch.setattr(double, "_task", app.task(name="refused", shared=False)(refuse))
        queued = double.enqueue(number=1)
    assert Job.objects.get(pk=queued.pk).state == Job.State.QUEUED
    assert len(tries) == 1
