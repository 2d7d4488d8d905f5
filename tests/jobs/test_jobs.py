from datetime import timedelta

import pytest
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone

from jobs import control
from jobs.errors import JobStopped, UserError
from jobs.kinds import jobs_suppressed
from jobs.models import Job, Queue, Worker
from jobs.running import MAX_ATTEMPTS, Attempt
from tests.support.jobs import LONG_AGO, abandoned, double, failing_with, run

pytestmark = pytest.mark.django_db


def test_a_job_keeps_its_result_and_a_second_delivery_does_nothing():
    done = run(run(double.enqueue(number=21)), failing_with(RuntimeError()))
    assert (done.state, done.result, done.attempts) == (Job.State.SUCCEEDED, 42, 1)


def test_an_equal_job_is_reused_only_while_it_waits():
    first = double.enqueue(number=1)
    assert double.enqueue(number=1) == first
    assert double.enqueue(number=2) != first
    run(first)
    assert double.enqueue(number=1) != first


def test_a_job_is_sent_only_after_its_transaction_commits(transactional_db, sent):
    with transaction.atomic():
        queued = double.enqueue(number=1)
        assert sent == []
    assert sent == [queued.pk]


def test_a_users_fault_is_shown_as_it_was_worded():
    failed = run(double.enqueue(number=1), failing_with(UserError("The file is empty.")))
    assert (failed.state, failed.error) == (Job.State.FAILED, "The file is empty.")


def test_a_crash_fails_visibly():
    failed = run(double.enqueue(number=1), failing_with(KeyError("title")))
    assert failed.state == Job.State.FAILED
    assert "KeyError" in failed.error


def test_a_stopping_worker_hands_its_job_back():
    queued = double.enqueue(number=1)
    with pytest.raises(SystemExit):
        run(queued, failing_with(SystemExit()))
    assert run(queued).result == 2


def test_a_cancelled_job_stops_at_its_next_report():
    def cancelled_midway(attempt, **arguments):
        attempt.report(1, 3, "first")
        control.cancel(attempt.job)
        attempt.report(3, 3, "last")

    stopped = run(double.enqueue(number=1), cancelled_midway)
    assert (stopped.state, stopped.message) == (Job.State.CANCELLED, "first")


def test_a_job_cancelled_while_waiting_never_runs():
    queued = double.enqueue(number=1)
    control.cancel(queued)
    assert run(queued).state == Job.State.CANCELLED


def test_a_dead_workers_job_is_sent_again_and_its_old_attempt_is_shut_out(sent):
    Worker.objects.create(name="other", queue=Queue.INTAKE, seen_at=timezone.now())
    lost = abandoned()
    old_attempt = Attempt(Job.objects.get(pk=lost.pk))
    control.recover_lost_jobs()
    assert sent == [lost.pk]

    def overtaken(attempt, number):
        with pytest.raises(JobStopped):
            old_attempt.report()
        old_attempt.finish(Job.State.FAILED)
        return "second"

    assert run(lost, overtaken).result == "second"


def test_a_worker_that_only_stalled_keeps_its_job():
    def stalls(attempt, number):
        attempt.row().update(heartbeat_at=LONG_AGO)
        control.recover_lost_jobs()
        assert attempt.row().get().state == Job.State.QUEUED
        attempt.report()
        return attempt.row().get().state

    assert run(double.enqueue(number=1), stalls).result == Job.State.RUNNING


def test_a_job_with_a_heartbeat_is_left_alone():
    running = abandoned(heartbeat_at=timezone.now())
    control.recover_lost_jobs()
    assert Job.objects.get(pk=running.pk).state == Job.State.RUNNING


def test_a_job_that_keeps_killing_its_worker_fails_in_the_end():
    lost = abandoned(attempts=MAX_ATTEMPTS)
    control.recover_lost_jobs()
    lost.refresh_from_db()
    assert lost.state == Job.State.FAILED
    assert "worker died" in lost.error


def test_a_scheduled_job_runs_again_only_when_it_is_due(monkeypatch):
    monkeypatch.setattr(double, "every", timedelta(minutes=5))
    monkeypatch.setattr(control, "KINDS", {double.name: double})
    control.enqueue_scheduled_jobs()
    Job.objects.update(state=Job.State.SUCCEEDED)
    control.enqueue_scheduled_jobs()
    assert Job.objects.count() == 1
    Job.objects.update(created_at=LONG_AGO)
    control.enqueue_scheduled_jobs()
    assert Job.objects.count() == 2


def test_pages_say_when_no_worker_is_running():
    context = {"job": double.enqueue(number=1)}
    assert "No worker is running" in render_to_string("partials/job.html", context)
    Worker.objects.create(name="one", queue=Queue.INTAKE, seen_at=timezone.now())
    assert "No worker is running" not in render_to_string("partials/job.html", context)


def test_nothing_is_queued_while_jobs_are_suppressed():
    with jobs_suppressed():
        double.enqueue(number=1)
    assert not Job.objects.exists()
