"""The shapes of `annotations.presenting`, for the schema."""

from typing import Literal, TypedDict

from rest_framework import serializers

from annotations.answers.content import Content, Rating, SpanContent
from annotations.models import Item
from factcheck_site.api.fields import Serializer, shaped


class Headline(TypedDict):
    title: str
    publisher: str


class SentenceInView(TypedDict):
    id: int
    text: str


class LinkInView(TypedDict):
    sentence: int
    start: int
    end: int
    is_asked: bool


class CitedPaper(TypedDict):
    title: str
    journal: str
    year: int | None


class AskedClaim(TypedDict):
    text: str
    fragments: list[list[int]]


class AskedPassage(TypedDict):
    text: str
    section: str
    source: str
    url: str
    retrieved_on: str | None
    page: int | None
    is_from_body: bool


class Suggested(TypedDict):
    content: Content
    model: str
    confidence: float


class OwnAnswer(TypedDict):
    content: Content
    comment: str
    revision: int


class UnfinishedRatings(TypedDict):
    ratings: list[Rating | None]


class Draft(TypedDict):
    content: SpanContent | UnfinishedRatings | None
    comment: str


class Round(TypedDict):
    state: Literal["qualifying", "failed", "no_gold"]
    left: int
    size: int
    percent: int | None
    pass_percent: int


class QuestionSerializer(Serializer):
    id = serializers.IntegerField(help_text="The item's.")
    kind = serializers.ChoiceField(Item.Kind.choices)
    is_detection = serializers.BooleanField(
        help_text="It asks whether `sentence`, which cites nothing, makes a claim worth checking."
    )
    article = shaped(Headline)
    sentence = serializers.IntegerField()
    sentences = shaped(list[SentenceInView], help_text="A link's claim may lie in any of these.")
    links = shaped(list[LinkInView])
    origin = serializers.CharField(
        allow_null=True, help_text="The citation's. With `story`, no link in view is the one asked."
    )
    url = serializers.CharField(allow_null=True)
    paper = shaped(CitedPaper, allow_null=True)
    claim = shaped(AskedClaim, required=False, help_text="For a rating.")
    passages = shaped(list[AskedPassage], required=False, help_text="Rate each, in this order.")


class TaskSerializer(QuestionSerializer):
    """An item as one person sees it: the question, and their own work on it."""

    suggestion = shaped(Suggested, allow_null=True, help_text="Always null for a blind item.")
    draft = shaped(Draft, allow_null=True)
    answer = shaped(OwnAnswer, allow_null=True)
    closed = serializers.CharField(help_text="Why the answer can no longer be changed, if so.")
    round = shaped(dict[str, int], allow_null=True, help_text="Set in the qualification round.")
