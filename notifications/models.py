from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from corpus.models import Article, JournalNotice, Paper, Project
from jobs.models import Job


class Alert(models.Model):
    """A paper that some of a project's stories rest on got a notice."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="alerts")
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=JournalNotice.Kind)
    articles = models.ManyToManyField(Article, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.paper}"


class Webhook(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    url = models.CharField("address", max_length=2000)
    # Signing needs the secret itself, so a digest would not do.
    secret = models.CharField(max_length=60)
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"The webhook of {self.project}"


class MailChoice(models.Model):
    """What a person wants mail about. One with no such row has the defaults."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    notices = models.BooleanField("A paper that a story rests on gets a notice", default=True)
    checks = models.BooleanField("A check that I started has finished", default=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"The mail of {self.user}"


class Delivery(models.Model):
    """One message, for one person's mail or for a webhook, from before it is sent until after."""

    class Event(models.TextChoices):
        NOTICE = "paper.notice", "Notice"
        CHECK = "check.finished", "Check finished"
        TEST = "webhook.test", "Test"

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="deliveries")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+"
    )
    webhook = models.ForeignKey(
        Webhook, models.CASCADE, null=True, blank=True, related_name="deliveries"
    )
    event = models.CharField(max_length=20, choices=Event)
    data = models.JSONField()
    # The same at every attempt, so that the receiver can tell a repeat.
    uid = models.UUIDField(default=uuid4)

    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True, help_text="Why the last attempt failed.")
    # The job that is sending it now. If its worker dies, the job is run again and sends it then.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    due_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        default_permissions = ()
        constraints = [
            models.CheckConstraint(
                condition=Q(user__isnull=True, webhook__isnull=False)
                | Q(user__isnull=False, webhook__isnull=True),
                name="delivery_has_one_receiver",
            )
        ]
        indexes = [
            models.Index(fields=["due_at"], condition=Q(state="waiting"), name="delivery_waiting")
        ]

    def __str__(self) -> str:
        return f"{self.get_event_display()} for {self.user or self.webhook}"

    @property
    def title(self) -> str | None:
        """Of the paper or the article that it is about."""
        return (self.data.get("paper") or self.data.get("article") or {}).get("title")
