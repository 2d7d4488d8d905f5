from django.conf import settings
from django.db import models
from django.db.models import F, Q

from corpus.models.papers import Abstract, Paper
from corpus.models.projects import Project, Scope


class Article(models.Model):
    """News text. It never changes once stored: a corrected story is a new version."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="articles", db_index=False)
    title = models.TextField(blank=True)
    url = models.TextField(blank=True)
    publisher = models.TextField(blank=True)
    published_on = models.DateField(null=True, blank=True)
    digest = models.CharField(max_length=64)
    # What its versions have in common: the URL, else the title.
    story = models.CharField(max_length=320, blank=True, editable=False)
    version = models.PositiveIntegerField(default=1)
    claims = models.CharField("claims to check", max_length=20, choices=Scope, default=Scope.CITED)
    is_confidential = models.BooleanField(
        "confidential",
        default=False,
        db_default=False,
        help_text="Nothing about it or its papers is sent to any outside service.",
    )
    # Its papers have changed since its sentences were last placed with the papers they report.
    needs_placing = models.BooleanField(default=False, db_default=False, editable=False)
    replaced_by = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="earlier_versions"
    )
    added_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="article_once")]
        indexes = [
            models.Index(fields=["project", "story"], name="article_story"),
            models.Index(fields=["project", "id"], name="articles_in_order"),
            models.Index(
                fields=["project", "id"],
                condition=Q(needs_placing=True),
                name="article_needs_placing",
            ),
        ]

    def __str__(self) -> str:
        return self.title or self.url or "Untitled article"

    @property
    def about(self) -> "CitationQuerySet":
        """The papers that the story is said to be about. Any sentence may report one of them.

        Each is a Citation of origin `about`, since that row can hold a paper with no address as
        well as an address that is still being looked up. It hangs on the first sentence, or on
        the footer that names the paper, and has no claim of its own.
        """
        return Citation.objects.filter(sentence__article=self, origin=Citation.Origin.ABOUT)


class Sentence(models.Model):
    class Kind(models.TextChoices):
        BODY = "body"
        HEADING = "heading"
        REFERENCE = "reference"
        # The article's title, where its text lacks it. Added only when it is checked as a claim.
        TITLE = "title"

    # It comes first, and moves no other sentence.
    TITLE_POSITION = -1

    article = models.ForeignKey(Article, models.CASCADE, related_name="sentences", db_index=False)
    position = models.IntegerField()
    paragraph = models.PositiveIntegerField(default=0)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.BODY)
    text = models.TextField()
    # `[start, end, url]` of links that lead to no known research; one may become a Citation later.
    other_links = models.JSONField(default=list, blank=True)
    # The claim detector has yet to read it.
    needs_detection = models.BooleanField(default=False, editable=False)
    # A reviewer has said which paper it reports, or that it reports none.
    is_placed_by_reviewer = models.BooleanField(default=False, db_default=False, editable=False)

    class Meta:
        ordering = ["article_id", "position"]
        constraints = [
            models.UniqueConstraint(fields=["article", "position"], name="sentence_position_once")
        ]
        indexes = [
            models.Index(
                fields=["article", "position"],
                condition=Q(needs_detection=True),
                name="sentence_needs_detection",
            )
        ]

    def __str__(self) -> str:
        return self.text


class OtherLinkKey(models.Model):
    """The key of one of a sentence's other links, by which a paper added later finds it."""

    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="other_link_keys")
    # The article's, repeated here so that one index finds a project's links to a paper.
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=320)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["project", "key"], name="other_link_key")]

    def __str__(self) -> str:
        return self.key


class CitationQuerySet(models.QuerySet["Citation"]):
    def checked(self) -> "CitationQuerySet":
        """Those whose claims are checked. A link in a reference list vouches for none."""
        return (
            self.exclude(sentence__kind=Sentence.Kind.REFERENCE)
            .exclude(sentence__article__claims=Scope.UNCITED)
            .exclude(origin=Citation.Origin.ABOUT)
            .filter(is_withdrawn=False)
        )

    def listed_only(self) -> "CitationQuerySet":
        """Entries of a list of references at which no sentence points, and so no claim."""
        entries = self.filter(sentence__kind=Sentence.Kind.REFERENCE, is_withdrawn=False).written()
        return entries.exclude(reference="").exclude(sentence__article__claims=Scope.UNCITED)

    def written(self) -> "CitationQuerySet":
        """Those whose anchors are words with which the author cites something."""
        return self.exclude(origin__in=Citation.UNWRITTEN)


class Citation(models.Model):
    """What ties a sentence to a paper. Offsets count code points in it; the end is exclusive."""

    class Origin(models.TextChoices):
        LINK = "link", "Links to the paper"
        REFERENCE = "reference", "Refers to the paper, with no link"
        STORY = "story", "Reports a paper that the story cites elsewhere"
        MENTION = "mention", "Mentions a study, with no link or reference"
        # See `Article.about`.
        ABOUT = "about", "The story is about this paper"

    # No words of the sentence cite the paper, so the anchor is the whole sentence.
    UNWRITTEN = (Origin.STORY, Origin.ABOUT)
    # The sentence names a work and has no link to it. `url` is then that of the paper found.
    UNLINKED = (Origin.REFERENCE, Origin.MENTION)

    class State(models.TextChoices):
        PENDING = "pending", "Looking for the paper"
        RESOLVED = "resolved", "Abstract found"
        NOT_FOUND = "not_found", "Paper not found"
        NO_ABSTRACT = "no_abstract", "The paper has no abstract on record"
        SERVICE_DOWN = "service_down", "A paper service did not answer"
        OFFLINE = "offline", "Not in the library, and look-ups are off"

    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="citations")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    origin = models.CharField(
        max_length=20, choices=Origin, default=Origin.LINK, db_default=Origin.LINK.value
    )
    # Its sentence turned out to report another paper, or none. The row stays for its answers.
    is_withdrawn = models.BooleanField(default=False, db_default=False, editable=False)
    url = models.TextField()
    # The key of the URL, by which a paper added later finds the citations that wait for it.
    key = models.CharField(max_length=320, blank=True, editable=False)
    state = models.CharField(max_length=20, choices=State, default=State.PENDING)
    problem = models.TextField(blank=True, help_text="Why there is no abstract, for the user.")
    paper = models.ForeignKey(
        Paper, models.RESTRICT, null=True, blank=True, related_name="citations"
    )
    abstract = models.ForeignKey(
        Abstract, models.RESTRICT, null=True, blank=True, related_name="citations"
    )
    failures = models.PositiveSmallIntegerField(default=0, editable=False)
    retry_at = models.DateTimeField(null=True, blank=True, editable=False)
    reference = models.TextField(
        blank=True,
        default="",
        db_default="",
        help_text="Its entry in the references, else author and year.",
    )
    doubt = models.TextField(
        blank=True,
        default="",
        db_default="",
        help_text="What was found instead, if it may be invented.",
    )
    chosen_by = models.CharField(
        max_length=200,
        blank=True,
        default="",
        db_default="",
        help_text="Who chose its paper, if anyone did.",
    )

    objects = CitationQuerySet.as_manager()

    class Meta:
        ordering = ["sentence_id", "start", "pk"]
        constraints = [
            models.CheckConstraint(condition=Q(start__lt=F("end")), name="citation_has_anchor")
        ]
        indexes = [
            models.Index(fields=["key"], name="citation_key"),
            models.Index(fields=["state"], name="citation_state"),
        ]

    def __str__(self) -> str:
        return self.url or self.reference

    @property
    def anchor(self) -> str:
        return self.sentence.text[self.start : self.end]

    @property
    def is_unmatched(self) -> bool:
        """It has neither a link nor a paper, so its paper must be found from its words."""
        has_words = self.origin in self.UNLINKED or bool(self.reference)
        return has_words and not (self.url or self.paper_id)

    @property
    def takes_chosen_paper(self) -> bool:
        is_open = not self.is_withdrawn and self.state != self.State.PENDING
        return self.origin in self.UNLINKED and is_open

    @property
    def takes_pasted_abstract(self) -> bool:
        """No service had its abstract, or the one that it has is the project's own."""
        if self.abstract_id:
            return bool(self.paper and self.paper.project_id)
        return self.state != self.State.PENDING
