from datetime import datetime

from django.conf import settings
from django.db import models
from django.db.models import Case, F, Q, Value, When
from django.utils import timezone

from annotations.models.items import Basis, Claim, Item
from corpus.models import Citation, Passage, Project, Sentence
from ml.flags import kinds


class FlagKind(models.TextChoices):
    """The gravest comes first."""

    RETRACTED = kinds.RETRACTED, "Retracted or in doubt"
    DOUBTFUL_REFERENCE = kinds.DOUBTFUL_REFERENCE, "May be invented"
    CAUSAL_OVERSTATEMENT = kinds.CAUSAL_OVERSTATEMENT, "Cause from correlation"
    ANIMAL_STUDY = kinds.ANIMAL_STUDY, "Animal or cell study"
    POPULATION_MISMATCH = kinds.POPULATION_MISMATCH, "Other people"
    NUMBER_MISMATCH = kinds.NUMBER_MISMATCH, "Figure not found"
    ABSOLUTE_RISK = kinds.ABSOLUTE_RISK, "Relative risk as absolute"
    DESIGN_MISMATCH = kinds.DESIGN_MISMATCH, "Another design"
    OVERSTATED = kinds.OVERSTATED, "Stronger than the paper"
    OTHERS_WORK = kinds.OTHERS_WORK, "Not the paper’s own finding"
    PARTLY_READ = kinds.PARTLY_READ, "Too long to read"
    SAYS_OTHERWISE = kinds.SAYS_OTHERWISE, "Says otherwise"
    NOT_STATED = kinds.NOT_STATED, "Not stated"
    PREPRINT = kinds.PREPRINT, "Preprint"


class ReviewCause(models.TextChoices):
    SENT_BACK = "sent_back", "New evidence, or a notice on the paper, came after this was decided"
    FLAGGED = "flagged", "It has a flag"
    UNCERTAIN = "uncertain", "It is uncertain"
    UNSURE = "unsure", "The model is not sure enough"


# A judge's own reason for its verdict is no warning.
WARNED = ~Q(flag_kinds__in=["", *sorted(kinds.EXPLANATIONS)])
# Holds for a `supported` verdict, which has no such reason.
BLOCKED = ~Q(flag_kinds__in=["", kinds.PREPRINT])


class VerdictQuerySet(models.QuerySet["Verdict"]):
    def with_review_cause(self) -> "VerdictQuerySet":
        """Annotate why each needs review. Not stored, so that a new threshold applies at once."""
        by_model = Q(basis=Basis.MODEL) & ~Q(label="unchecked")
        # Annotators are not shown the flags.
        unwarned = Q(BLOCKED, basis=Basis.ANNOTATORS, label="supported")
        is_unsure = (
            Q(is_unproven=True)
            | Q(confidence=None)
            | Q(confidence__lt=F("project__review_threshold"))
        )
        causes = {
            ReviewCause.SENT_BACK: Q(is_sent_back=True),
            ReviewCause.FLAGGED: (by_model & WARNED) | unwarned,
            ReviewCause.UNCERTAIN: Q(label="uncertain") & ~Q(basis=Basis.REVIEWER),
            ReviewCause.UNSURE: by_model & is_unsure,
        }
        cases = (When(holds, then=Value(cause.value)) for cause, holds in causes.items())
        cause = Case(When(is_accepted=True, then=Value("")), *cases, default=Value(""))
        return self.annotate(review_cause=cause)  # type: ignore[no-redef]


class Verdict(models.Model):
    """The result for one claim. A citation with no claim has one too, so no link is unlisted."""

    class Label(models.TextChoices):
        UNSUPPORTED = "unsupported"
        UNCERTAIN = "uncertain"
        SUPPORTED = "supported"
        UNCHECKED = "unchecked"

    class Reason(models.TextChoices):
        UNRELATED = "unrelated", "Nothing in the evidence says this"
        CONTRADICTED = "contradicted", "The evidence contradicts this"
        DISPUTED = "disputed", "The evidence points both ways"
        LANGUAGE = "language", "The claim or its evidence is not in English"
        PENDING = "pending", "Not checked yet"
        NO_CLAIM = "no_claim", "The link has no claim"
        NO_PAPER = "no_paper", "The link leads to no paper"
        NOT_FOUND = "not_found", "The paper was not found"
        NO_ABSTRACT = "no_abstract", "The paper has no abstract on record"
        SERVICE_DOWN = "service_down", "A paper service did not answer"
        OFFLINE = "offline", "The paper is not in the library, and look-ups are off"
        SEARCH_FAILED = "search_failed", "The search for evidence failed"
        NO_SOURCES = "no_sources", "There was nowhere to search for evidence"

    class RestedOn(models.TextChoices):
        NOTHING = "nothing", "There was no evidence here yet"
        EARLIER = "earlier", "Evidence that has been replaced"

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
    # It was current when a newer version replaced its article, whose page goes on showing it.
    is_final = models.BooleanField(default=False, db_default=False)
    # The same claim's, in an earlier version of the story. Its history goes on there.
    carried_from = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="+"
    )

    label = models.CharField(max_length=20, choices=Label, default=Label.UNCHECKED)
    reason = models.CharField(max_length=20, choices=Reason, blank=True)
    basis = models.CharField(max_length=20, choices=Basis, blank=True)
    passage = models.ForeignKey(Passage, models.SET_NULL, null=True, blank=True, related_name="+")
    score = models.FloatField(null=True, blank=True)
    model_version = models.CharField(max_length=200, blank=True)
    confidence = models.FloatField(
        null=True, blank=True, help_text="The model's, in its own verdict."
    )
    is_unproven = models.BooleanField(
        default=False,
        help_text="Its judge has not earned the right to skip review at this confidence.",
    )
    # A list of `FlagContent`, and their kinds as words that any database can filter by.
    flags = models.JSONField(default=list, blank=True)
    flag_kinds = models.CharField(max_length=300, blank=True)
    rank = models.PositiveSmallIntegerField(default=0, help_text="The worst have the lowest.")
    updated_at = models.DateTimeField(default=timezone.now)

    # The reviewer who had the last word: by rating the passages, or by a ruling with its note.
    decided_by = models.CharField(max_length=200, blank=True)
    decided_at = models.DateTimeField(null=True, blank=True)
    is_ruling = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    # Set if the item's evidence came after people decided. `passage` is then not among it.
    rested_on = models.CharField(max_length=20, choices=RestedOn, blank=True)
    # The passage of that later evidence which speaks against their verdict.
    opposing = models.ForeignKey(Passage, models.SET_NULL, null=True, blank=True, related_name="+")
    # People decided before such a passage, or a retraction or expression of concern, was known.
    is_sent_back = models.BooleanField(default=False)

    # A reviewer's `Acceptance` of the claim as written, and whether it covers the verdict still.
    acceptance = models.JSONField(null=True, blank=True)
    is_accepted = models.BooleanField(default=False, db_default=False)

    objects = VerdictQuerySet.as_manager()
    # A `ReviewCause` or nothing, on the rows of `with_review_cause`.
    review_cause: str

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["citation"], condition=Q(claim__isnull=True), name="claimless_verdict_once"
            ),
            models.CheckConstraint(
                condition=~Q(BLOCKED, basis="model", label="supported"), name="flag_holds_back"
            ),
        ]
        indexes = [
            models.Index(
                fields=["project", "label"], condition=Q(is_current=True), name="verdict_current"
            ),
            models.Index(
                fields=["project"], condition=Q(basis="reviewer"), name="verdict_reviewed"
            ),
            models.Index(
                fields=["project", "rank", "-id"], condition=Q(is_current=True), name="worst_first"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.label}: {self.claim or self.citation}"

    @property
    def is_warned(self) -> bool:
        return bool(set(self.flag_kinds.split()) - kinds.EXPLANATIONS)

    @property
    def accepted_at(self) -> datetime | None:
        return datetime.fromisoformat(self.acceptance["at"]) if self.acceptance else None


class VerdictChange(models.Model):
    OPPOSED = "Evidence that came later speaks against this verdict."

    class Event(models.TextChoices):
        ACCEPTED = "accepted", "Accepted as written"
        UNACCEPTED = "unaccepted", "Acceptance withdrawn"
        CARRIED = "carried", "Carried over from an earlier version"

    verdict = models.ForeignKey(Verdict, models.CASCADE, related_name="history")
    # Set if this is what happened, and the verdict itself stayed as it was.
    event = models.CharField(max_length=20, choices=Event, blank=True, default="", db_default="")
    label = models.CharField(max_length=20, choices=Verdict.Label)
    reason = models.CharField(max_length=20, choices=Verdict.Reason, blank=True)
    basis = models.CharField(max_length=20, choices=Basis, blank=True)
    model_version = models.CharField(max_length=200, blank=True)
    is_current = models.BooleanField(default=True)
    is_sent_back = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    changed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.label} at {self.changed_at}"

    @property
    def heading(self) -> str:
        if self.event:
            return self.get_event_display()
        if not self.is_current:
            return "Verdict withdrawn"
        return "Sent back for review" if self.is_sent_back else f"Verdict: {self.label}"

    @property
    def author(self) -> str:
        if self.changed_by:
            return self.changed_by.get_username()
        if self.event:
            return ""
        if self.is_sent_back and self.note == self.OPPOSED:
            return "New evidence"
        return "The paper's record" if self.is_sent_back else self.model_version or self.basis
