import re

from django.core.exceptions import ValidationError
from django.db import models

from corpus import limits
from corpus.links.urls import host_of, split_url, web_url
from corpus.models.projects import Project


class ResearchDomain(models.Model):
    """A site whose pages count as research although their URLs hold no identifier."""

    name = models.CharField(
        max_length=253, unique=True, help_text="Such as example.org. It covers its subdomains."
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        """Take a pasted address as its domain."""
        self.name = host_of(split_url(self.name if "//" in self.name else f"//{self.name}"))
        if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", self.name):
            raise ValidationError({"name": "Give a domain, such as example.org."})


class OfferedDomain(models.Model):
    """A default entry of an editable list that was added once, and so is not added again."""

    list_name = models.CharField(max_length=40)
    name = models.CharField(max_length=253)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["list_name", "name"], name="offered_once")]

    def __str__(self) -> str:
        return self.name


class Feed(models.Model):
    """An RSS or Atom feed whose new articles join a project."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="feeds")
    url = models.CharField("URL", max_length=600)
    title = models.TextField(blank=True)
    is_paused = models.BooleanField(default=False)
    polled_at = models.DateTimeField("last poll", null=True, blank=True)
    error = models.TextField(blank=True, help_text="Why the last poll failed.")
    # The headers that let the site answer “not changed”, from the last poll that was taken whole.
    conditions = models.JSONField(null=True, blank=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "url"], name="feed_once")]

    def __str__(self) -> str:
        return self.title or self.url

    def clean(self) -> None:
        """Complete the address, or refuse it."""
        url = web_url(self.url)
        if not re.match(r"https?://[^\s/]+(/|$)", url) or len(url) > limits.MAX_FEED_URL_CHARACTERS:
            message = (
                "Give the feed's address. It starts with http:// or https://, and may have up to "
                f"{limits.MAX_FEED_URL_CHARACTERS} characters."
            )
            raise ValidationError({"url": message})
        self.url = url


class FeedEntry(models.Model):
    """One story that a feed has listed."""

    class State(models.TextChoices):
        WAITING = "waiting"
        STORED = "stored"
        FAILED = "failed"

    feed = models.ForeignKey(Feed, models.CASCADE, related_name="entries")
    key = models.CharField(max_length=320)
    url = models.TextField()
    # The feed's own date of the last change. A new one makes us read the page again.
    revision = models.TextField(blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "feed entries"
        constraints = [models.UniqueConstraint(fields=["feed", "key"], name="feed_entry_once")]

    def __str__(self) -> str:
        return self.url
