from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from corpus.models import Abstract, Citation, Passage, Project, Sentence


class Basis(models.TextChoices):
    REVIEWER = "reviewer"
    ANNOTATORS = "annotators"
    MODEL = "model"


class Claim(models.Model):
    """Fragments of one sentence, joined by a space. Never edited: other spans are another claim."""

    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="claims")
    citation = models.ForeignKey(
        Citation, models.CASCADE, null=True, blank=True, related_name="claims"
    )
    fragments = models.JSONField()
    text = models.TextField()

    def __str__(self) -> str:
        return self.text


class Item(models.Model):
    """One question for annotators: the claims of a link or a sentence, or a claim's ratings."""

    class Kind(models.TextChoices):
        SPANS = "spans", "Mark the claim"
        RATING = "rating", "Rate the evidence"

    class State(models.TextChoices):
        # Its claim is only the model's, so the model scores it but nobody is asked yet.
        WAITING = "waiting"
        OPEN = "open"
        REVIEW = "review", "In review"
        SETTLED = "settled"
        # Its claim, abstract or article was replaced. Its answers stay, and decide nothing.
        RETIRED = "retired"

    class Dispute(models.TextChoices):
        SPANS = "spans", "The spans differ"
        VERDICTS = "verdicts", "The verdicts differ"
        MARKS = "marks", "The “contradicts” marks differ"
        UNCERTAIN = "uncertain", "The verdict is uncertain"

    project = models.ForeignKey(Project, models.CASCADE, related_name="items", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind)
    state = models.CharField(max_length=20, choices=State, default=State.OPEN)
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="items")
    citation = models.ForeignKey(
        Citation, models.CASCADE, null=True, blank=True, related_name="items"
    )
    claim = models.ForeignKey(Claim, models.CASCADE, null=True, blank=True, related_name="items")
    abstract = models.ForeignKey(
        Abstract, models.RESTRICT, null=True, blank=True, related_name="items"
    )

    is_blind = models.BooleanField(default=False)
    is_gold = models.BooleanField(default=False)
    suggestion = models.ForeignKey(
        "Suggestion", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    needs_suggestion = models.BooleanField(default=True)
    uncertainty = models.FloatField(default=0)

    # Annotators' answers, and those plus live leases. A slot is free while `taken` < overlap.
    answer_count = models.PositiveIntegerField(default=0)
    taken = models.PositiveIntegerField(default=0)
    # An annotator left a comment that no reviewer has dealt with.
    has_comment = models.BooleanField(default=False)

    # People's last word: the reviewer's answer, or the annotators' spans or mean ratings. It is
    # final only while the state is SETTLED, but stays in force if the item is reopened or disputed.
    resolution = models.JSONField(null=True, blank=True)
    basis = models.CharField(max_length=20, choices=Basis, blank=True)
    dispute = models.CharField(max_length=20, choices=Dispute, blank=True)
    settled_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # The retired item, in an earlier version of the story, whose answers it took over.
    carried_from = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="carried_to"
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["citation"], condition=Q(kind="spans"), name="span_item_once"
            ),
            models.UniqueConstraint(
                fields=["sentence"],
                condition=Q(kind="spans", citation__isnull=True),
                name="detection_item_once",
            ),
            models.UniqueConstraint(fields=["claim", "abstract"], name="rating_item_once"),
            models.CheckConstraint(
                condition=Q(kind="spans", claim__isnull=True)
                | Q(kind="rating", claim__isnull=False),
                name="item_has_subject",
            ),
        ]
        indexes = [
            models.Index(fields=["project", "id"], name="items_in_order"),
            models.Index(
                fields=["project", "id"],
                condition=Q(needs_suggestion=True),
                name="item_needs_suggestion",
            ),
            models.Index(
                fields=["project", "kind", "needs_suggestion", "id"],
                condition=Q(state="open"),
                name="queue_by_age",
            ),
            models.Index(
                fields=["project", "kind", "needs_suggestion", "-uncertainty", "id"],
                condition=Q(state="open", is_blind=False),
                name="queue_by_uncertainty",
            ),
            models.Index(
                fields=["project", "kind", "needs_suggestion", "id"],
                condition=Q(state="open", is_blind=True),
                name="queue_of_blind",
            ),
            models.Index(fields=["project", "id"], condition=Q(state="review"), name="in_review"),
            models.Index(fields=["project", "id"], condition=Q(has_comment=True), name="commented"),
            models.Index(fields=["project", "id"], condition=Q(is_gold=True), name="gold"),
        ]

    def __str__(self) -> str:
        return f"{self.heading} #{self.pk}"

    @property
    def is_detection(self) -> bool:
        """It asks whether a sentence that cites nothing makes a claim worth checking."""
        return self.kind == self.Kind.SPANS and self.citation_id is None

    @property
    def heading(self) -> str:
        return "Confirm the claim" if self.is_detection else self.get_kind_display()

    @property
    def passages(self) -> list[Passage]:
        """What a rating item asks about, wherever it came from."""
        return [evidence.passage for evidence in self.evidence.all()]

    @property
    def body_passages(self) -> list[Passage]:
        """Those of a cited claim that are from beyond the abstract. They come last."""
        return [it for it in self.passages if it.is_from_body] if self.abstract_id else []

    @property
    def passage_texts(self) -> tuple[str, ...]:
        return tuple(passage.text for passage in self.passages)

    def live_state(self, *, is_asked: bool) -> "Item.State":
        """The state that its answers give it, unless it is retired."""
        if self.dispute:
            return self.State.REVIEW
        if self.settled_at:
            return self.State.SETTLED
        return self.State.OPEN if is_asked else self.State.WAITING

    def move_to(self, state: str) -> bool:
        """Take this state, and say whether that is a change. Saves nothing."""
        if self.state == state:
            return False
        if self.State.RETIRED in {self.state, state}:
            self.needs_suggestion = state in {self.State.WAITING, self.State.OPEN}
        self.state = state
        return True


# Selects the items for which `is_detection` holds.
DETECTIONS = Q(kind=Item.Kind.SPANS, citation=None)


class _EvidenceManager(models.Manager["Evidence"]):
    def get_queryset(self) -> models.QuerySet["Evidence"]:
        # A prefetch of "evidence__passage" would pass SQLite's limit at a thousand passages.
        return super().get_queryset().select_related("passage")


class Evidence(models.Model):
    """One of the passages on which a rating item's claim is judged and rated."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="evidence")
    # The database still refuses to delete a passage in use. With RESTRICT, Django would load every
    # evidence row to delete a project, and pass SQLite's limit on a query's parameters.
    passage = models.ForeignKey(Passage, models.DO_NOTHING, related_name="+")
    position = models.PositiveIntegerField()

    objects = _EvidenceManager()

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["item", "position"], name="evidence_position_once")
        ]

    def __str__(self) -> str:
        return str(self.passage)


def passage_lookups(path: str = "") -> list[Any]:
    """What to prefetch for `Item.passages`, on items or on the `path` that leads to them."""
    return [f"{path}evidence"]


class Suggestion(models.Model):
    """A model's proposed answer. Never an Answer, and never changed: a new model adds another."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="suggestions")
    model_version = models.CharField(max_length=200)
    content = models.JSONField()
    confidence = models.FloatField()
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return f"{self.model_version} on {self.item}"
