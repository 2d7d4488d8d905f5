from django.conf import settings
from django.contrib.auth.models import User
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from ml.records import CHECKWORTHY_THRESHOLD


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    ADMIN = "admin"

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class Scope(models.TextChoices):
    """Which of an article's claims are checked."""

    STORY = "story", "The whole story: every sentence that reports a cited study"
    EVERYTHING = "everything", "The whole story, and claims that cite nothing"
    CITED = "cited", "Claims that link to research"
    UNCITED = "uncited", "Claims that cite nothing"
    ALL = "all", "Claims that link to research, and those that cite nothing"


# The scopes that check each kind of claim.
WITH_CITED = (Scope.CITED, Scope.ALL, Scope.STORY, Scope.EVERYTHING)
WITH_STORY = (Scope.STORY, Scope.EVERYTHING)
WITH_UNCITED = (Scope.UNCITED, Scope.ALL, Scope.EVERYTHING)


class Project(models.Model):
    class QueueOrder(models.TextChoices):
        AGE = "age", "Oldest first"
        UNCERTAINTY = "uncertainty", "Where the model is least sure first"

    name = models.CharField(max_length=200, unique=True)
    slug = models.SlugField(max_length=80, unique=True)
    guidelines = models.TextField(blank=True, help_text="Shown to annotators beside each item.")
    is_demo = models.BooleanField(default=False, editable=False)
    # Holds one run of `verify`, and is listed nowhere.
    is_scratch = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    overlap = models.PositiveSmallIntegerField(
        "people for each item",
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(20)],
        help_text="Two or more gives agreement figures, and sends disagreements to review. "
        "Raising it reopens the items that annotators settled with fewer answers. "
        "A worker does that if they are many.",
    )
    queue_order = models.CharField(max_length=20, choices=QueueOrder, default=QueueOrder.AGE)
    lease_minutes = models.PositiveSmallIntegerField(
        "minutes that a person may hold an item",
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(7 * 24 * 60)],
        help_text="An item left unanswered for this long goes to somebody else.",
    )
    blind_percent = models.PositiveSmallIntegerField(
        "blind items (%)",
        default=10,
        validators=[MaxValueValidator(100)],
        help_text="The share of items that annotators answer without the model's suggestion. "
        "A change applies to those that nobody has held or answered.",
    )
    pass_percent = models.PositiveSmallIntegerField(
        "qualification pass mark (%)",
        null=True,
        blank=True,
        validators=[MaxValueValidator(100)],
        help_text="Annotators get no other work until they score this on the gold items, even "
        "those who have started. Mark some as gold first. Empty means no such round.",
    )
    claims = models.CharField(
        "claims to check",
        max_length=20,
        choices=Scope,
        default=Scope.CITED,
        help_text="For articles added from now on, by feeds and imports too. A single check can "
        "choose otherwise.",
    )
    detection_threshold = models.FloatField(
        default=CHECKWORTHY_THRESHOLD,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text="A sentence that cites nothing is checked if the claim detector scores it above "
        "this, from 0 to 1. Lower it to check more sentences.",
    )
    review_threshold = models.FloatField(
        "confidence that skips review",
        default=0.8,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text="From 0 to 1. A verdict of which the model is less sure is marked as needing "
        "review, as is every uncertain or flagged one.",
    )

    # The ids of projects whose libraries this one searches too, for as long as `verify` runs.
    lenders: tuple[int, ...] = ()
    # The id of the project that `verify` was told to use, whose papers its links may lead to.
    stands_in_for: int | None = None

    class Meta:
        ordering = ["name"]
        constraints = [
            models.CheckConstraint(condition=Q(overlap__gte=1), name="project_overlap_positive"),
            models.CheckConstraint(condition=Q(blind_percent__lte=100), name="project_blind_share"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.slug])


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role, default=Role.ANNOTATOR)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="member_once")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> "InvitationQuerySet":
        """A link is worth no more than its maker's word is now."""
        as_admin = Membership.objects.filter(
            user=OuterRef("pk"), project=OuterRef(OuterRef("project")), role=Role.ADMIN
        )
        makers = User.objects.filter(
            Q(is_superuser=True) | Exists(as_admin), pk=OuterRef("created_by"), is_active=True
        )
        return self.filter(
            Exists(makers), accepted_at=None, revoked_at=None, expires_at__gt=timezone.now()
        )


class Invitation(models.Model):
    """A link that lets one person join. Only a digest of its token is kept."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role, default=Role.ANNOTATOR)
    note = models.CharField(max_length=200, blank=True)
    token_digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    accepted_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    accepted_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Invitation to {self.project} as {self.role}"
