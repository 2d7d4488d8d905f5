import hashlib
import json
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q

from corpus.models import Project
from ml import records
from ml.int8.agreement import Agreement


class Task(models.TextChoices):
    SPANS = records.SPANS, "Claim extractor"
    SUPPORT = records.SUPPORT, "Verifier"
    CHECKWORTHY = records.CHECKWORTHY, "Claim detector"
    SELECTION = records.SELECTION, "Evidence selector"
    STANCE = records.STANCE, "Stance model"
    STRENGTH = records.STRENGTH, "Strength classifier"
    JUDGE = records.JUDGE, "Judge"


class ModelVersion(models.Model):
    """A trained model, or the starter that ships with the package."""

    task = models.CharField(max_length=20, choices=Task)
    is_starter = models.BooleanField(default=False)
    # Tells a task's other shipped versions from its starter: the judge has the panel.
    variant = models.CharField(max_length=20, blank=True)
    project = models.ForeignKey(
        Project,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="model_versions",
        verbose_name="trained on the answers of",
    )
    # Both are empty for a starter, which is read from the package and so follows upgrades.
    storage_folder = models.CharField(max_length=200, blank=True)
    stored_card = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["task", "variant"], condition=Q(is_starter=True), name="starter_once"
            )
        ]

    def __str__(self) -> str:
        """The name that suggestions, verdicts and reports cite."""
        if self.is_starter:
            release = hashlib.sha256(json.dumps(self.card).encode()).hexdigest()[:7]
            return f"{self.task}-{self.variant or 'starter'}@{release}"
        return f"{self.card['recipe']['name']}#{self.pk}"

    @cached_property
    def card(self) -> dict[str, Any]:
        """Its recipe, seed, data digest and dev scores."""
        if self.is_starter:
            from ml.cards import read_card, starter_folder  # Too slow to load for every command.

            return read_card(starter_folder(self.task, self.variant)).to_dict()
        return dict(self.stored_card)

    @property
    def int8(self) -> Agreement:
        return Agreement(**self.card.get("int8", {}))


class Activation(models.Model):
    """A version put to use. The newest that was not rolled back is the active one."""

    # Empty for the site's default, which serves every project that has not chosen its own.
    project = models.ForeignKey(
        Project, models.CASCADE, null=True, blank=True, related_name="activations"
    )
    version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="activations")
    activated_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    activated_at = models.DateTimeField(auto_now_add=True)
    rolled_back_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.version} for {self.project or 'the site'}"


class Comparison(models.Model):
    """A version beside the one that was active, on the same held-out items."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="comparisons")
    baseline = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, null=True, blank=True, related_name="+")
    data = models.CharField(max_length=400, help_text="What the two were measured on, in words.")
    # `ml.evaluation.compare` of baseline (a) and version (b): under "all" and each `Group`.
    figures = models.JSONField()
    differences = models.JSONField(default=list)
    # The same two on final verdicts: "right", "false_passes", "judges" and "differences". Null if
    # people have decided no held-out claim in which this model has a say.
    verdicts = models.JSONField(null=True, blank=True)
    # What `ml.evaluation.gate` made of it all. A comparison from before the gate has no reason.
    is_better = models.BooleanField(default=False, db_default=False)
    reason = models.TextField(blank=True, default="", db_default="")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.version} against {self.baseline}"

    @property
    def is_worse(self) -> bool:
        """By any of its figures, even if that could be chance."""
        verdicts = self.verdicts or {}
        figures = self.figures["all"], verdicts.get("right"), verdicts.get("false_passes")
        return not self.is_better and any(it["better"] == "a" for it in figures if it)
