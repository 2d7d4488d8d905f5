from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotations.models.items import Basis, Claim, Item
from corpus.models import Citation, Passage, Project, Sentence


class Verdict(models.Model):
    """Where one claim stands. A citation with no claim has one too, so no link goes unlisted."""

    class Label(models.TextChoices):
        UNSUPPORTED = "unsupported"
        UNCERTAIN = "uncertain"
        SUPPORTED = "supported"
        UNCHECKED = "unchecked"

    class Reason(models.TextChoices):
        UNRELATED = "unrelated", "Nothing in the abstract says this"
        CONTRADICTED = "contradicted", "The evidence contradicts this"
        DISPUTED = "disputed", "The evidence points both ways"
        PENDING = "pending", "Not checked yet"
        NO_CLAIM = "no_claim", "The link has no claim"
        NO_PAPER = "no_paper", "The link leads to no paper"
        NOT_FOUND = "not_found", "The paper was not found"
        NO_ABSTRACT = "no_abstract", "The paper has no abstract on record"
        SERVICE_DOWN = "service_down", "A paper service did not answer"
        OFFLINE = "offline", "The paper is not in the library, and look-ups are off"

    project = models.ForeignKey(Project, models.CASCADE, related_name="verdicts")
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="verdicts")
    citation = models.ForeignKey(
        Citation, models.CASCADE, null=True, blank=True, related_name="verdicts"
    )
    claim = models.OneToOneField(
        Claim, models.CASCADE, null=True, blank=True, related_name="verdict"
    )
    # The rating item whose resolution or suggestion holds the scores behind the label.
    item = models.ForeignKey(Item, models.SET_NULL, null=True, blank=True, related_name="+")
    # False once the claim was replaced. The row stays for its history.
    is_current = models.BooleanField(default=True)

    label = models.CharField(max_length=20, choices=Label, default=Label.UNCHECKED)
    reason = models.CharField(max_length=20, choices=Reason, blank=True)
    basis = models.CharField(max_length=20, choices=Basis, blank=True)
    passage = models.ForeignKey(Passage, models.SET_NULL, null=True, blank=True, related_name="+")
    score = models.FloatField(null=True, blank=True)
    model_version = models.CharField(max_length=200, blank=True)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["citation"], condition=Q(claim__isnull=True), name="claimless_verdict_once"
            )
        ]
        indexes = [
            models.Index(
                fields=["project", "label"], condition=Q(is_current=True), name="verdict_current"
            )
        ]

    def __str__(self) -> str:
        return f"{self.label}: {self.claim or self.citation}"


class VerdictChange(models.Model):
    verdict = models.ForeignKey(Verdict, models.CASCADE, related_name="history")
    label = models.CharField(max_length=20, choices=Verdict.Label)
    reason = models.CharField(max_length=20, choices=Verdict.Reason, blank=True)
    basis = models.CharField(max_length=20, choices=Basis, blank=True)
    model_version = models.CharField(max_length=200, blank=True)
    is_current = models.BooleanField(default=True)
    changed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.label} at {self.changed_at}"
