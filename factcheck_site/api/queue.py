"""An annotator's work. Every item reaches them through `annotations.presenting`."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.answers import annotating
from annotations.answers.content import Content, SpanContent
from annotations.models import Answer, Item
from annotations.queue import ordering
from annotations.queue.presenting import present, present_queue
from corpus.models import Role
from factcheck_site.api.base import ProjectEndpoint
from factcheck_site.api.fields import Serializer, shaped
from factcheck_site.api.parsing import LARGEST_INTEGER
from factcheck_site.api.questions import Round, TaskSerializer, UnfinishedRatings

MOST_IN_HAND = 10


class NextSerializer(Serializer):
    kind = serializers.ChoiceField(Item.Kind.choices, default=None, allow_null=True)
    count = serializers.IntegerField(default=1, min_value=1, max_value=MOST_IN_HAND)


class QueueSerializer(Serializer):
    tasks = TaskSerializer(many=True)
    in_hand = shaped(list[int])
    outlook = shaped(dict[str, int], allow_null=True, help_text="With no tasks, what is left.")
    round = shaped(Round, allow_null=True, help_text="Set until the caller has qualified.")


class BeforeSerializer(Serializer):
    before = serializers.IntegerField(default=None, min_value=1, max_value=LARGEST_INTEGER)


class PreviousSerializer(Serializer):
    task = TaskSerializer(allow_null=True)


class RestoredSerializer(Serializer):
    restored = serializers.IntegerField()


class CommentSerializer(Serializer):
    comment = serializers.CharField(default="", allow_blank=True, help_text="To the reviewer.")


class DraftSerializer(CommentSerializer):
    content = shaped(SpanContent | UnfinishedRatings, allow_null=True)


class FirstAnswerSerializer(CommentSerializer):
    content = shaped(Content)
    seconds = serializers.FloatField(default=None, allow_null=True, help_text="The time it took.")


class ChangedAnswerSerializer(CommentSerializer):
    content = shaped(Content)
    revision = serializers.IntegerField(min_value=1, help_text="The one that this replaces.")


class OwnAnswerSerializer(serializers.ModelSerializer[Answer]):
    """It never says how the answer compares with a suggestion, with gold or with others'."""

    content = shaped(Content)

    class Meta:
        model = Answer
        fields = ["item", "content", "comment", "revision"]


class Queue(ProjectEndpoint):
    needs = Role.ANNOTATOR

    @extend_schema(request=NextSerializer, responses=QueueSerializer)
    @action(["post"], detail=False)
    def next(self, request: Request, slug: str) -> Response:
        """Up to `count` tasks: those that the caller holds already, then newly leased ones."""
        return Response(present_queue(self.project, self.user, **self.body(NextSerializer)))

    @extend_schema(parameters=[BeforeSerializer], responses=PreviousSerializer)
    @action(detail=False)
    def previous(self, request: Request, slug: str) -> Response:
        """What the caller answered last, or last before the item with the id `before`."""
        item = annotating.previous_item(self.project, self.user, **self.query(BeforeSerializer))
        return Response({"task": item and present(item, self.user)})

    @extend_schema(request=None, responses=RestoredSerializer)
    @action(["post"], detail=False)
    def unskip(self, request: Request, slug: str) -> Response:
        """Put what the caller skipped back in their queue."""
        return Response({"restored": ordering.restore_skipped(self.project, self.user)})


class Tasks(ProjectEndpoint):
    needs = Role.ANNOTATOR
    serializer_class = OwnAnswerSerializer

    def get_queryset(self) -> QuerySet[Item]:
        return self.project.items.all()

    @extend_schema(request=None, responses=TaskSerializer)
    @action(["post"], detail=True)
    def open(self, request: Request, slug: str, pk: int) -> Response:
        """One item by its id, with the caller's own work. An unanswered one is leased to them."""
        return Response(present(self.get_object(), self.user))

    @extend_schema(request=DraftSerializer, responses={204: None})
    @action(["put"], detail=True)
    def draft(self, request: Request, slug: str, pk: int) -> Response:
        """Keep unfinished work, and renew the lease."""
        annotating.save_draft(self.get_object(), self.user, **self.body(DraftSerializer))
        return Response(status=204)

    @extend_schema(request=FirstAnswerSerializer, responses={201: OwnAnswerSerializer})
    @action(["post"], detail=True)
    def answer(self, request: Request, slug: str, pk: int) -> Response:
        """Give a first answer. Sending the same one again is harmless."""
        item = self.get_object()
        return self.show(
            annotating.submit(item, self.user, **self.body(FirstAnswerSerializer)), 201
        )

    @extend_schema(request=ChangedAnswerSerializer)
    @answer.mapping.put
    def change(self, request: Request, slug: str, pk: int) -> Response:
        """Replace the caller's answer. An out-of-date `revision` gives 409, with code `stale`."""
        item = self.get_object()
        return self.show(annotating.change(item, self.user, **self.body(ChangedAnswerSerializer)))

    @extend_schema(request=CommentSerializer, responses={204: None})
    @action(["post"], detail=True)
    def skip(self, request: Request, slug: str, pk: int) -> Response:
        """Leave a held item to others."""
        annotating.skip(self.get_object(), self.user, **self.body(CommentSerializer))
        return Response(status=204)
