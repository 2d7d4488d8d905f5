from django.db import models

from corpus.models import Project


class WaitingCheck(models.Model):
    """A check that came with many papers. It waits in the database, where any worker finds it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    # A `verification.pipeline.intake.Check`, as JSON.
    content = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"A check for {self.project}"
