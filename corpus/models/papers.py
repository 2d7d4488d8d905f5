from urllib.parse import quote

from django.db import models
from django.db.models import Q

from corpus.models.projects import Project
from ml.papers import PaperFacts


class Paper(models.Model):
    """A publication. One that a user supplied belongs to that project; the rest are shared."""

    class Notice(models.TextChoices):
        """The gravest comes first."""

        RETRACTED = "retracted", "Retracted"
        CONCERN = "concern", "Expression of concern"
        CORRECTED = "corrected", "Corrected"

    project = models.ForeignKey(
        Project, models.CASCADE, null=True, blank=True, related_name="papers"
    )
    pmid = models.CharField("PMID", max_length=20, blank=True)
    pmcid = models.CharField("PMCID", max_length=20, blank=True)
    doi = models.CharField("DOI", max_length=300, blank=True)
    title = models.TextField(blank=True)
    authors = models.JSONField(default=list, db_default=[], blank=True)
    journal = models.TextField(blank=True)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    publication_types = models.JSONField(default=list, blank=True)
    species = models.JSONField(default=list, blank=True)
    notice = models.CharField(max_length=20, choices=Notice, blank=True)
    # A retraction was lifted, whatever its title or its publication types still say.
    is_reinstated = models.BooleanField(default=False, db_default=False)
    notices_due_at = models.DateTimeField(
        null=True, blank=True, help_text="When Crossref is next asked about it. Empty means now."
    )
    is_preprint = models.BooleanField(default=False)
    is_confidential = models.BooleanField(
        "confidential",
        default=False,
        db_default=False,
        help_text="It came with a confidential check, so no outside service is asked about it.",
    )
    checked_at = models.DateTimeField(
        null=True, blank=True, help_text="When the services last gave a full answer about it."
    )
    # When the services may be asked again for its full text. Null if they never were.
    full_text_due_at = models.DateTimeField(null=True, blank=True, editable=False)
    full_text_failures = models.PositiveSmallIntegerField(default=0, db_default=0, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title or self.doi or self.pmid or "Untitled paper"

    @property
    def url(self) -> str:
        """Where it can be read, if it has an identifier."""
        if self.doi:
            return f"https://doi.org/{quote(self.doi, safe='/():;')}"
        if self.pmid:
            return f"https://pubmed.ncbi.nlm.nih.gov/{self.pmid}/"
        return self.pmcid and f"https://pmc.ncbi.nlm.nih.gov/articles/{self.pmcid}/"

    @property
    def facts(self) -> PaperFacts:
        return PaperFacts(
            title=self.title,
            journal=self.journal,
            doi=self.doi,
            notice=self.notice,
            is_reinstated=self.is_reinstated,
            is_preprint=self.is_preprint,
            publication_types=tuple(self.publication_types),
            species=tuple(self.species),
        )


class PaperKey(models.Model):
    """One name of a paper: an identifier, or a URL that leads to it."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="keys")
    # The paper's own project, repeated here so that the database can keep each name unique.
    project = models.ForeignKey(Project, models.CASCADE, null=True, blank=True, related_name="+")
    key = models.CharField(max_length=320)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["key", "project"], name="library_key_once"),
            models.UniqueConstraint(
                fields=["key"], condition=Q(project=None), name="shared_key_once"
            ),
        ]

    def __str__(self) -> str:
        return self.key


class Abstract(models.Model):
    """One version of a paper's abstract. It never changes, so its ratings stay valid."""

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="abstracts")
    version = models.PositiveIntegerField(default=1)
    source = models.CharField(max_length=40, help_text="The service that gave it, or “user”.")
    digest = models.CharField(max_length=64, blank=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["paper", "version"], name="abstract_version_once")
        ]

    def __str__(self) -> str:
        return f"{self.paper}, version {self.version}"


class FullText(models.Model):
    """The body of a paper. It never changes, and the newest one counts."""

    class Source(models.TextChoices):
        USER = "user", "Supplied to this project"
        EUROPE_PMC = "europepmc", "Europe PMC"
        PMC = "pmc", "PubMed Central"

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="full_texts")
    # One that a user supplied belongs to that project alone, also when its paper is shared.
    project = models.ForeignKey(
        Project, models.CASCADE, null=True, blank=True, related_name="full_texts"
    )
    source = models.CharField(max_length=40, choices=Source, default=Source.USER)
    licence = models.TextField(blank=True)
    digest = models.CharField(max_length=64, blank=True, editable=False)
    pages = models.PositiveIntegerField(null=True, blank=True, help_text="Only a PDF has pages.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Full text of {self.paper}"


class Passage(models.Model):
    """One sentence of evidence: part of an abstract or a full text, or on its own with a source."""

    class Kind(models.TextChoices):
        TEXT = "text"
        TABLE_ROW = "table_row"
        CAPTION = "caption"

    abstract = models.ForeignKey(
        Abstract, models.CASCADE, null=True, blank=True, related_name="passages"
    )
    full_text = models.ForeignKey(
        FullText, models.CASCADE, null=True, blank=True, related_name="passages", db_index=False
    )
    position = models.PositiveIntegerField(default=0)
    # In a full text, the path of headings: "Results: Blood pressure", or "Results: Table 2".
    section = models.TextField(blank=True)
    text = models.TextField()
    # Where it starts in a PDF, counted from 1.
    page = models.PositiveIntegerField(null=True, blank=True)
    paragraph = models.PositiveIntegerField(default=0, db_default=0)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.TEXT, db_default="text")
    # It carried a reference marker, or it names an author and a year.
    cites_others = models.BooleanField(default=False, db_default=False)
    source_title = models.TextField(blank=True)
    source_url = models.TextField(blank=True)
    # A passage on its own belongs to a project. One that a search found is stored there once.
    project = models.ForeignKey(
        Project, models.CASCADE, null=True, blank=True, related_name="passages", db_index=False
    )
    digest = models.CharField(max_length=64, null=True, editable=False)  # noqa: DJ001
    retrieved_at = models.DateTimeField(
        null=True, blank=True, help_text="When a search first found it."
    )

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["abstract", "position"], name="passage_position_once"),
            models.UniqueConstraint(fields=["project", "digest"], name="passage_found_once"),
            models.UniqueConstraint(fields=["full_text", "position"], name="body_position_once"),
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def is_from_body(self) -> bool:
        """For a cited claim's evidence. `full_text` would not tell, as an imported one has none."""
        return self.abstract_id is None
