from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.utils import timezone

from corpus.models import Citation, Project
from jobs.models import Job
from verification.models.versions import Comparison, ModelVersion, Task

if TYPE_CHECKING:
    from ml.recipes import Recipe


class TrainingRun(models.Model):
    task = models.CharField(max_length=20, choices=Task)
    stored_recipe = models.JSONField()
    project = models.ForeignKey(
        Project, models.CASCADE, null=True, blank=True, related_name="training_runs"
    )
    use_answers = models.BooleanField(default=True)
    dataset = models.CharField(max_length=100, blank=True)
    start_from = models.ForeignKey(
        ModelVersion, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    retrain_every = models.PositiveIntegerField(
        null=True,
        blank=True,
        help_text="Run again after this many more settled items, and activate what is better.",
    )
    is_automatic = models.BooleanField(default=False)
    launched_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    job = models.OneToOneField(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    # One `{"stage", "epoch", "loss", "dev"}` for each finished epoch.
    curve = models.JSONField(default=list, blank=True)
    log = models.TextField(blank=True)
    expected_end = models.DateTimeField(null=True, blank=True)
    version = models.OneToOneField(
        ModelVersion, models.SET_NULL, null=True, blank=True, related_name="run"
    )
    answers = models.PositiveIntegerField(
        null=True, blank=True, help_text="How many of the project's items it had as train and dev."
    )
    # The one made as it ended. The version may be compared again later.
    comparison = models.OneToOneField(
        Comparison, models.SET_NULL, null=True, blank=True, related_name="run"
    )
    outcome = models.TextField(
        blank=True, default="", db_default="", help_text="Why its model was or was not activated."
    )

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Run {self.pk}: {self.recipe.name}"

    @cached_property
    def recipe(self) -> "Recipe":
        from ml.recipes import Recipe  # It loads the hub's client, which would slow every command.

        return Recipe.from_dict(self.stored_recipe)

    @property
    def time_left(self) -> timedelta | None:
        if not (self.expected_end and self.job and self.job.state == Job.State.RUNNING):
            return None
        seconds = (self.expected_end - timezone.now()).total_seconds()
        return timedelta(seconds=max(round(seconds), 0))


class Placement(models.Model):
    """A citation's split, kept so that it stays put when its link later resolves to a paper."""

    citation = models.OneToOneField(
        Citation, models.CASCADE, primary_key=True, related_name="placement"
    )
    split = models.CharField(max_length=10)

    def __str__(self) -> str:
        return f"{self.citation}: {self.split}"
