import os
import socket
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone


class Queue(models.TextChoices):
    """Each queue has its own worker, so a check waits neither for training nor for a download."""

    INTAKE = "intake"
    CHECKS = "checks"
    TRAINING = "training"


def silent_since() -> datetime:
    """A worker or a job whose last heartbeat is older than this is taken for dead."""
    return timezone.now() - timedelta(seconds=settings.JOB_LOST_AFTER_SECONDS)


class Job(models.Model):
    """The durable record of one piece of background work. The broker carries only its id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SUCCEEDED = "succeeded"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    fingerprint = models.CharField(max_length=64, db_index=True)
    queue = models.CharField(max_length=20, choices=Queue)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    cancel_requested = models.BooleanField(default=False)

    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    message = models.TextField(blank=True)
    result = models.JSONField(null=True, blank=True)
    error = models.TextField(blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    heartbeat_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["fingerprint"],
                condition=Q(state="queued", attempts=0),
                name="job_waits_once",
            )
        ]
        indexes = [
            models.Index(
                fields=["state", "queue"],
                condition=Q(state__in=["queued", "running"]),
                name="job_unfinished",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind.rpartition('.')[2].replace('_', ' ')} #{self.pk}"

    @property
    def is_finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def lacks_worker(self) -> bool:
        alive = Worker.objects.alive().filter(queue=self.queue)
        return not self.is_finished and not alive.exists()


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gte=silent_since())


class Worker(models.Model):
    """A worker process's sign of life, for one queue that it serves."""

    name = models.CharField(max_length=300)
    queue = models.CharField(max_length=20, choices=Queue)
    seen_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="worker_once")]

    def __str__(self) -> str:
        return self.name
