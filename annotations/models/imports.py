from datetime import timedelta
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse

from corpus.models import Project
from jobs.models import Job

KEEP_UNIMPORTED = timedelta(days=7)


def upload_path(upload: "Upload", name: str) -> str:
    """A user's file name never becomes part of a path."""
    return f"uploads/{uuid4().hex}"


class Upload(models.Model):
    """A file that someone brought. It is kept only until it has been imported."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=upload_path, blank=True)
    options = models.JSONField(default=dict, blank=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    summary = models.JSONField(null=True, blank=True)
    # What its import added: for each kind of row, ranges `[after, last]` of the project's ids.
    stored = models.JSONField(default=dict, blank=True, editable=False)
    undo_job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    added_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("interchange:upload", args=[self.project.slug, self.pk])

    @property
    def is_importing(self) -> bool:
        return self.summary is None and self.job is not None and not self.job.is_finished

    @property
    def can_start(self) -> bool:
        is_busy = self.is_importing or self.is_being_undone
        return bool(self.file) and self.summary is None and not is_busy

    @property
    def is_being_undone(self) -> bool:
        return self.undo_job is not None and not self.undo_job.is_finished

    @property
    def is_undone(self) -> bool:
        return self.summary is not None and self.undo_job_id is not None and not self.stored

    @property
    def can_undo(self) -> bool:
        has_removable = bool(self.stored.keys() - {"answers"})
        return has_removable and not (self.is_importing or self.is_being_undone)
