from django.conf import settings
from django.db import models

from corpus.models.articles import Article, Sentence
from corpus.models.papers import Paper, Passage
from jobs.models import Job


class JournalNotice(models.Model):
    """What a journal published about a paper, whether or not that paper is stored yet."""

    class Kind(models.TextChoices):
        RETRACTED = "retracted", "Retraction"
        CONCERN = "concern", "Expression of concern"
        CORRECTED = "corrected", "Correction"
        REINSTATED = "reinstated", "Reinstatement"

    # The paper's key, `doi:…` or `pmid:…`. One that has both has two rows.
    key = models.CharField(max_length=320)
    kind = models.CharField(max_length=20, choices=Kind)
    issued_on = models.DateField(null=True, blank=True)
    doi = models.CharField("DOI of the notice", max_length=300, blank=True)
    reason = models.TextField(blank=True)
    source = models.CharField(max_length=40)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["key"], name="notice_key")]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} of {self.key}"

    @property
    def url(self) -> str:
        return Paper(doi=self.doi).url


class NoticeChange(models.Model):
    """A paper gained or lost a warning. It commits with that, and goes once people are told."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=JournalNotice.Kind)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.get_kind_display()} of {self.paper}"


class NoticeFile(models.Model):
    """Retraction Watch's file, sent to admin. It waits in the database for any worker."""

    name = models.CharField(max_length=255)
    content = models.BinaryField()
    job = models.ForeignKey(Job, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "Retraction Watch file"

    def __str__(self) -> str:
        return self.name


class SourcePaper(models.Model):
    """The paper behind a passage that was found for a sentence which cites nothing."""

    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="+", db_index=False)
    passage = models.ForeignKey(Passage, models.CASCADE, related_name="+")
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["sentence", "passage"], name="source_paper_once")
        ]

    def __str__(self) -> str:
        return str(self.paper)


class CheckRequest(models.Model):
    """Somebody asked for this check, and has yet to hear that it has finished."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["article", "user"], name="requested_once")]

    def __str__(self) -> str:
        return f"{self.user} waits for {self.article}"
