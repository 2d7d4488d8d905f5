import re
from urllib.parse import unquote

from django.core.exceptions import ValidationError
from django.db import models

from corpus.links.urls import host_of, split_url
from corpus.models.projects import Project
from jobs.models import Job


class EvidenceSource(models.TextChoices):
    LIBRARY = "library", "Evidence library"
    WIKIPEDIA = "wikipedia", "Wikipedia"
    SEARXNG = "searxng", "SearXNG"
    BRAVE = "brave", "Brave Search"
    GOOGLE = "google", "Google Programmable Search"


class SourceChoice(models.Model):
    """The sources that a project has turned on. A project with no such row has the defaults."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    sources = models.JSONField(default=list)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return ", ".join(self.sources)


class LibraryDocument(models.Model):
    """A text in a project's evidence library. Sentences may be appended, and are never changed."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="library_documents")
    # A digest of its words or, for excerpts, of the URL or title that they are gathered under.
    key = models.CharField(max_length=64, editable=False)
    title = models.TextField(blank=True)
    url = models.TextField(blank=True)
    file_name = models.TextField(blank=True)
    # The same for the documents of one upload, whatever other uploads were named.
    upload_key = models.CharField(max_length=64, blank=True, editable=False)
    sentences = models.JSONField()
    size = models.PositiveIntegerField(help_text="How many sentences it has.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="document_once")]
        # Each search asks whether the library has changed, and this alone answers.
        indexes = [models.Index(fields=["project", "id", "size"], name="document_sizes")]

    def __str__(self) -> str:
        return self.title or self.file_name or self.url or "Untitled document"


class LibraryUpload(models.Model):
    """A file on its way into the library. It waits in the database, where any worker finds it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="library_uploads")
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    skip_bad_rows = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.CASCADE, null=True, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class CredibleSource(models.Model):
    """A site, or a part of one, whose pages a web search may give as evidence."""

    address = models.CharField(
        max_length=300,
        unique=True,
        help_text="Such as example.org, which covers its subdomains, or example.org/science.",
    )

    class Meta:
        ordering = ["address"]

    def __str__(self) -> str:
        return self.address

    def clean(self) -> None:
        """Take a pasted URL as its host and path."""
        parts = split_url(self.address if "//" in self.address else f"//{self.address}")
        if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", host_of(parts)):
            raise ValidationError({"address": "Give a site, such as example.org."})
        self.address = host_of(parts) + unquote(parts.path).lower().rstrip("/")
