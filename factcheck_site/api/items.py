from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.answers.content import Content
from annotations.models import Answer, Item, Lease, Remark
from annotations.quality.filters import ReviewerItemFilter, item_filter
from annotations.quality.listing import attach_answers
from annotations.queue.presenting import present_suggestion, question
from annotations.review import items as item_reviews
from annotations.workbench.comparison import Comparison
from corpus.models import Role
from factcheck_site.api.base import ProjectEndpoint
from factcheck_site.api.fields import Serializer, serializer_of_filters, shaped, valid
from factcheck_site.api.questions import QuestionSerializer, Suggested

ItemFilterSerializer = serializer_of_filters("ItemFilter", ReviewerItemFilter)
STATE_FILTER = OpenApiParameter(
    "state",
    enum=[*Item.State.values, "closed"],
    description="Annotators may ask for `open` or `closed`, and reviewers for all but `closed`.",
)


class AnswerSerializer(serializers.ModelSerializer[Answer]):
    author = serializers.CharField()
    content = shaped(Content)

    class Meta:
        model = Answer
        fields = [
            *("id", "kind", "author", "content", "comment", "revision"),
            *("outcome", "seconds", "created_at", "updated_at"),
        ]


class AnnotatorsItemSerializer(serializers.ModelSerializer[Item]):
    """All that an annotator may know of an item that they do not hold."""

    article_title = serializers.CharField(source="sentence.article.title")
    text = serializers.CharField(source="sentence.text")
    state = serializers.SerializerMethodField(help_text="`open` or `closed`.")
    is_mine = serializers.BooleanField(help_text="The caller has answered it.")

    class Meta:
        model = Item
        fields = ["id", "kind", "state", "article_title", "text", "is_mine"]

    def get_state(self, item: Item) -> str:
        return "open" if item.state == Item.State.OPEN else "closed"


class ItemSerializer(serializers.ModelSerializer[Item]):
    article = serializers.IntegerField(source="sentence.article_id")
    text = serializers.CharField(source="sentence.text")
    claim = serializers.CharField(allow_null=True)
    resolution = shaped(Content, allow_null=True, help_text="People's last word.")
    answers = AnswerSerializer(many=True, source="given")

    class Meta:
        model = Item
        fields = [
            *("id", "kind", "state", "article", "citation", "text", "claim", "is_blind", "is_gold"),
            *("has_comment", "dispute", "basis", "resolution", "settled_at", "answers"),
        ]


class EventSerializer(Serializer):
    at = serializers.DateTimeField()
    who = serializers.CharField()
    what = serializers.CharField()
    detail = serializers.CharField()
    comment = serializers.CharField()


class SkipSerializer(Serializer):
    user = serializers.CharField()
    comment = serializers.CharField()


class RemarkSerializer(Serializer):
    user = serializers.CharField()
    occasion = serializers.ChoiceField(Remark.Occasion.values)
    text = serializers.CharField()


class ItemInReviewSerializer(Serializer):
    item = ItemSerializer()
    seen = serializers.IntegerField(help_text="Send it back with a review.")
    question = QuestionSerializer()
    suggestion = shaped(Suggested, allow_null=True)
    history = EventSerializer(many=True)
    skips = SkipSerializer(many=True)
    remarks = RemarkSerializer(many=True, help_text="Comments made with a skip or in the round.")


class ReviewSerializer(Serializer):
    content = shaped(Content)
    note = serializers.CharField(default="", allow_blank=True)
    seen = serializers.IntegerField(
        default=None, help_text="If an answer has changed since, the review is refused as `stale`."
    )


class GoldSerializer(Serializer):
    is_gold = serializers.BooleanField()


class Items(ProjectEndpoint):
    serializer_class = ItemInReviewSerializer

    @property
    def needs(self) -> Role:  # type: ignore[override]
        return Role.ANNOTATOR if self.action == "list" else Role.REVIEWER

    def get_queryset(self) -> QuerySet[Item]:
        return self.project.items.all()

    @extend_schema(
        parameters=[ItemFilterSerializer, STATE_FILTER],
        responses=PolymorphicProxySerializer(
            component_name="ListedItem",
            serializers=[ItemSerializer, AnnotatorsItemSerializer],
            resource_type_field_name=None,
            many=True,
        ),
    )
    def list(self, request: Request, slug: str) -> Response:
        """Search the items, oldest first. `state=review` is the review queue.

        Annotators get a short form of each, and may filter only by `q`, `kind`, `state` and `mine`.
        """
        search = item_filter(self.project, self.user, self.role, request.GET)
        withheld = ReviewerItemFilter.base_filters.keys() - search.filters.keys()
        if asked := sorted(withheld & request.GET.keys()):
            raise PermissionDenied(f"Filtering by {', '.join(asked)} needs the reviewer role.")
        valid(search.form)
        found = search.qs.select_related("sentence__article", "claim").order_by("pk")
        page = [*(self.paginate_queryset(found) or ())]
        if not self.role.includes(Role.REVIEWER):
            return self.get_paginated_response(AnnotatorsItemSerializer(page, many=True).data)
        attach_answers(page)
        return self.get_paginated_response(ItemSerializer(page, many=True).data)

    def retrieve(self, request: Request, slug: str, pk: int) -> Response:
        """An item with everybody's answers, the model's view, and every change."""
        return self._in_review()

    @extend_schema(request=ReviewSerializer)
    @action(["post"], detail=True)
    def review(self, request: Request, slug: str, pk: int) -> Response:
        """Decide the item, with one of its answers' content or the reviewer's own."""
        item_reviews.review(self.get_object(), self.user, **self.body(ReviewSerializer))
        return self._in_review()

    @extend_schema(request=GoldSerializer)
    @action(["put"], detail=True)
    def gold(self, request: Request, slug: str, pk: int) -> Response:
        """Put a settled item in the qualification round, or take it out."""
        item_reviews.set_gold(self.get_object(), **self.body(GoldSerializer))
        return self._in_review()

    @extend_schema(request=None)
    @action(["post"], detail=True, url_path="dismiss-comments")
    def dismiss_comments(self, request: Request, slug: str, pk: int) -> Response:
        """Mark the item's comments as read."""
        item_reviews.dismiss_comments(self.get_object())
        return self._in_review()

    def _in_review(self) -> Response:
        item = self.get_object()
        # Read first, so that an answer which comes in meanwhile makes it stale.
        seen = item_reviews.answers_version(item)
        attach_answers([item])
        return self.show(
            {
                "item": item,
                "seen": seen,
                "question": question(item),
                "suggestion": present_suggestion(item, item.suggestion),
                "history": Comparison(item).history(),
                "remarks": item.remarks.select_related("user"),
                "skips": item.leases.filter(state=Lease.State.SKIPPED).select_related("user"),
            }
        )
