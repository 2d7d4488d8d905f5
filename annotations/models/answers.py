from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotations.models.items import Item, Suggestion
from corpus.models import Project


class Lease(models.Model):
    """One annotator's hold on an item, with the suggestion as it stood when they took it.

    It is deleted when they answer. A lapsed or skipped one stays, for its draft and its comment.
    """

    class State(models.TextChoices):
        HELD = "held"
        LAPSED = "lapsed"
        SKIPPED = "skipped"

    item = models.ForeignKey(Item, models.CASCADE, related_name="leases")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="leases")
    suggestion = models.ForeignKey(
        Suggestion, models.RESTRICT, null=True, blank=True, related_name="+"
    )
    state = models.CharField(max_length=20, choices=State, default=State.HELD)
    expires_at = models.DateTimeField()
    draft = models.JSONField(null=True, blank=True)
    comment = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="lease_once")]
        indexes = [models.Index(fields=["expires_at"], condition=Q(state="held"), name="held")]

    def __str__(self) -> str:
        return f"{self.user} on {self.item}"


class Answer(models.Model):
    """One person's spans for a citation, or their ratings of a claim's passages."""

    class Kind(models.TextChoices):
        ANNOTATION = "annotation"
        REVIEW = "review"
        QUALIFICATION = "qualification"

    class Outcome(models.TextChoices):
        ACCEPTED = "accepted"
        EDITED = "edited"
        REJECTED = "rejected"

    # The indexes below start with the item and the user, so these need none of their own.
    item = models.ForeignKey(Item, models.CASCADE, related_name="answers", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.ANNOTATION)
    # An imported answer has no account here, only the name that its file gave.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="answers",
        db_index=False,
    )
    imported_name = models.CharField(max_length=200, blank=True)
    content = models.JSONField()
    comment = models.TextField(blank=True)
    revision = models.PositiveIntegerField(default=1)
    suggestion = models.ForeignKey(
        Suggestion, models.RESTRICT, null=True, blank=True, related_name="+"
    )
    outcome = models.CharField(max_length=20, choices=Outcome, blank=True)
    seconds = models.FloatField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "kind", "user"], name="answer_once"),
            models.UniqueConstraint(
                fields=["item", "kind", "imported_name"],
                condition=Q(user__isnull=True),
                name="imported_answer_once",
            ),
        ]
        indexes = [
            models.Index(
                fields=["user", "id"], condition=Q(user__isnull=False), name="answers_in_order"
            )
        ]

    def __str__(self) -> str:
        return f"{self.author} on {self.item}"

    @property
    def author(self) -> str:
        return self.user.get_username() if self.user else self.imported_name


class AnswerRevision(models.Model):
    """An answer as it stood before its author changed it."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="history")
    revision = models.PositiveIntegerField()
    content = models.JSONField()
    comment = models.TextField(blank=True)
    written_at = models.DateTimeField()

    class Meta:
        ordering = ["revision"]
        constraints = [models.UniqueConstraint(fields=["answer", "revision"], name="revision_once")]

    def __str__(self) -> str:
        return f"{self.answer}, revision {self.revision}"


class Remark(models.Model):
    """A comment that no annotation holds. It outlives the skip or the round that it came with."""

    class Occasion(models.TextChoices):
        SKIP = "skip", "skipped it"
        ROUND = "round", "in the qualification round"

    item = models.ForeignKey(Item, models.CASCADE, related_name="remarks")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    occasion = models.CharField(max_length=20, choices=Occasion)
    text = models.TextField()

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class RoundItem(models.Model):
    """A gold item in the round that a reviewer has opened. A project with none has no round."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="round_items")
    item = models.OneToOneField(Item, models.CASCADE, related_name="round_item")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.item)


class Qualification(models.Model):
    """The result of one annotator's finished round on a project's gold items."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="qualifications")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="qualifications"
    )
    percent = models.PositiveSmallIntegerField()
    passed = models.BooleanField()
    size = models.PositiveSmallIntegerField(null=True, help_text="Null if it was not recorded.")
    wrong_items = models.JSONField(default=list, help_text="Their ids.")
    finished_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="qualification_once")
        ]

    def __str__(self) -> str:
        return f"{self.user}: {self.percent}%"
