from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotations.models.items import Claim
from corpus.models import Project


class Search(models.Model):
    """The search for an uncited claim's evidence. What it keeps becomes a rating item."""

    class State(models.TextChoices):
        PENDING = "pending"
        FOUND = "found"
        # The claim keeps its evidence until this search finds other evidence.
        AGAIN = "again"
        NOTHING_FOUND = "nothing_found"
        FAILED = "failed"
        NO_SOURCES = "no_sources"

    project = models.ForeignKey(Project, models.CASCADE, related_name="searches")
    claim = models.OneToOneField(Claim, models.CASCADE, related_name="search")
    state = models.CharField(max_length=20, choices=State, default=State.PENDING)
    # When the sources are next to be asked. Empty while `candidates` wait, and after a full answer.
    due_at = models.DateTimeField(null=True, blank=True, default=timezone.now)
    # The ids of the passages that were retrieved, until the selector has read them.
    candidates = models.JSONField(null=True, blank=True)
    problem = models.TextField(blank=True, help_text="What the sources that failed said.")
    failures = models.PositiveSmallIntegerField(default=0)
    model_version = models.CharField(max_length=200, blank=True, help_text="The selector's.")

    class Meta:
        verbose_name_plural = "searches"
        indexes = [
            models.Index(
                fields=["project", "due_at"], condition=Q(due_at__isnull=False), name="search_due"
            ),
            models.Index(
                fields=["project"], condition=Q(candidates__isnull=False), name="search_to_select"
            ),
        ]

    def __str__(self) -> str:
        return f"Search for “{self.claim}”"

    @property
    def explanation(self) -> str:
        """Why there is no evidence, or why some may be missing."""
        match self.state:
            case self.State.NO_SOURCES:
                return (
                    "There was nowhere to search for evidence. Add documents to the evidence "
                    "library, or turn on an outside source and go online. Then try again."
                )
            case self.State.FAILED:
                return f"The search for evidence failed. {self.problem} Try again later."
            case self.State.NOTHING_FOUND:
                return "The search found nothing that bears on this claim."
            case self.State.AGAIN:
                return "A new search is under way."
            case self.State.FOUND if self.problem:
                return f"Some evidence may be missing. {self.problem}"
        return ""
