from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus import feeds
from corpus.feeds import poll_feed
from corpus.models import Feed, FeedEntry
from factcheck_site.api.base import ProjectEndpoint
from factcheck_site.api.fields import Serializer
from factcheck_site.api.jobs import JobSerializer


class FeedSerializer(serializers.ModelSerializer[Feed]):
    stored = serializers.IntegerField(help_text="How many of its stories became articles.")
    waiting = serializers.IntegerField(help_text="How many have yet to be read.")

    class Meta:
        model = Feed
        fields = ["id", "url", "title", "is_paused", "polled_at", "error", "stored", "waiting"]


class FeedEntrySerializer(serializers.ModelSerializer[FeedEntry]):
    class Meta:
        model = FeedEntry
        fields = ["url", "state", "attempts", "error"]


class FollowSerializer(Serializer):
    url = serializers.CharField()


class PauseSerializer(Serializer):
    is_paused = serializers.BooleanField()


class Feeds(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ProjectEndpoint
):
    """The RSS and Atom feeds that the project follows. A removed feed's articles stay."""

    costly = ["create", "poll"]
    serializer_class = FeedSerializer

    def get_queryset(self) -> QuerySet[Feed]:
        return feeds.feeds_with_counts(self.project)

    @extend_schema(request=FollowSerializer)
    def create(self, request: Request, slug: str) -> Response:
        """Follow a feed, and poll it at once."""
        feed = feeds.follow_feed(self.project, self.body(FollowSerializer)["url"])
        return self.show(self.get_queryset().get(pk=feed.pk), 201)

    @extend_schema(request=PauseSerializer)
    def partial_update(self, request: Request, slug: str, pk: int) -> Response:
        """Pause or resume a feed."""
        feed = self.get_object()
        feeds.set_paused(feed, self.body(PauseSerializer)["is_paused"])
        return self.show(feed)

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(["post"], detail=True, serializer_class=JobSerializer)
    def poll(self, request: Request, slug: str, pk: int) -> Response:
        """Look for new stories now."""
        return self.show(poll_feed.enqueue(feed_id=self.get_object().pk), 202)

    @extend_schema(responses=FeedEntrySerializer(many=True))
    @action(detail=True, serializer_class=FeedEntrySerializer)
    def entries(self, request: Request, slug: str, pk: int) -> Response:
        """The stories that the feed has listed, newest first, with why any failed."""
        return self.show_page(self.get_object().entries.order_by("-pk"))
