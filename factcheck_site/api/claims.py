from typing import Any, TypedDict

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.answers.content import FlagContent
from annotations.items.searches import search_for
from annotations.models import Basis, ReviewCause, Verdict, VerdictChange
from annotations.review.accepting import accept, withdraw_acceptance
from annotations.review.verdicts import rule
from corpus.models import Role
from factcheck_site.api.base import ProjectEndpoint
from factcheck_site.api.fields import (
    Serializer,
    serializer_of,
    serializer_of_filters,
    shaped,
    valid,
)
from ml.papers import ABSTRACT, FULL_TEXT
from verification.reports import formats, plots
from verification.reports.attention import Attention
from verification.reports.filters import NEEDS_REVIEW, VerdictFilter
from verification.reports.findings import finding
from verification.reports.forms import AcceptanceForm, RulingForm
from verification.reports.grounds import ORIGINS
from verification.reports.queries import current_verdicts
from verification.reports.report import Report
from verification.reports.wording import CAVEAT

ClaimFilterSerializer = serializer_of_filters("ClaimFilter", VerdictFilter)
RulingSerializer = serializer_of("Ruling", RulingForm.base_fields)
AcceptanceSerializer = serializer_of("Acceptance", AcceptanceForm.base_fields)
A_FILE = {(200, "application/json"): OpenApiTypes.ANY, (200, "*/*"): OpenApiTypes.BINARY}
A_REPORT = A_FILE | {(200, "application/ld+json"): OpenApiTypes.ANY}


class ArticleRecord(TypedDict):
    id: int
    title: str
    url: str
    publisher: str
    published_on: str | None


class PaperRecord(TypedDict):
    title: str
    journal: str
    year: int | None
    doi: str
    pmid: str
    notice: str | None
    study_type: str | None


class AcceptedRecord(TypedDict):
    by: str
    at: str
    note: str


class EvidenceRecord(TypedDict):
    text: str
    score: float | None
    stance: str | None
    source: str | None
    source_title: str
    section: str
    page: int | None
    retrieved_at: str | None
    deciding: bool


class ClaimSerializer(Serializer):
    """A claim with its verdict: the same record as in reports and from `factcheck verify`."""

    id = serializers.IntegerField()
    text = serializers.CharField(help_text="Empty for a link with no claim.")
    sentence = serializers.CharField()
    spans = shaped(list[list[int]])
    url = serializers.CharField(allow_null=True)
    citation = serializers.IntegerField(allow_null=True, help_text="The id of its citation.")
    reference = serializers.CharField(allow_null=True, help_text="As the story gives it.")
    origin = serializers.ChoiceField(ORIGINS, help_text="What ties the claim to its paper.")
    verdict = serializers.ChoiceField(Verdict.Label.values)
    reason = serializers.ChoiceField(Verdict.Reason.choices, allow_null=True)
    explanation = serializers.CharField()
    read = serializers.ChoiceField(
        [ABSTRACT, FULL_TEXT], allow_null=True, help_text="How much of the cited paper it rests on."
    )
    basis = serializers.ChoiceField(Basis.values, allow_null=True)
    confirmed = serializers.BooleanField(help_text="Whether a person has confirmed it.")
    decided_by = serializers.CharField(allow_null=True, help_text="The reviewer.")
    decided_at = serializers.DateTimeField(allow_null=True)
    note = serializers.CharField()
    rested_on = serializers.ChoiceField(
        Verdict.RestedOn.choices,
        allow_null=True,
        help_text="If `evidence` came after the decision.",
    )
    opposing_passage = serializers.CharField(
        allow_null=True, help_text="What that later evidence says against the verdict."
    )
    needs_review = serializers.ChoiceField(ReviewCause.choices, allow_null=True)
    in_the_way = serializers.ChoiceField(
        Attention.values, allow_null=True, help_text="Why it keeps its story from being ready."
    )
    accepted = shaped(AcceptedRecord, allow_null=True, help_text="If a reviewer lets it stand.")
    confidence = serializers.FloatField(allow_null=True)
    updated_at = serializers.DateTimeField()
    model = serializers.CharField(allow_null=True)
    flags = shaped(list[FlagContent])
    article = shaped(ArticleRecord)
    paper = shaped(PaperRecord, allow_null=True)
    evidence = shaped(list[EvidenceRecord])

    def to_representation(self, instance: Verdict) -> dict[str, Any]:
        return finding(instance).as_record()


class VerdictChangeSerializer(serializers.ModelSerializer[VerdictChange]):
    verdict = serializers.ChoiceField(Verdict.Label.values, source="label")
    reason = serializers.CharField()
    basis = serializers.CharField()
    author = serializers.CharField()
    event = serializers.CharField(
        help_text="`accepted`, `unaccepted` or `carried` if the verdict itself stayed, else empty."
    )

    class Meta:
        model = VerdictChange
        fields = [
            *("verdict", "reason", "basis", "author", "changed_at"),
            *("note", "is_sent_back", "event"),
        ]


class PublisherCounts(TypedDict):
    publisher: str
    counts: dict[str, int]


class DayCounts(TypedDict):
    date: str
    counts: dict[str, int]


class ReportSerializer(Serializer):
    counts = shaped(dict[str, int], help_text="The number of claims with each verdict.")
    to_review = serializers.IntegerField()
    by_publisher = shaped(list[PublisherCounts], help_text="The most unsupported first.")
    by_date = shaped(list[DayCounts])
    caveat = serializers.CharField()


class ReportFormatSerializer(Serializer):
    format = serializers.ChoiceField(list(formats.WRITERS), default="json")


class FilteredClaims(ProjectEndpoint):
    needs = Role.REVIEWER

    def chosen(self) -> VerdictFilter:
        chosen = VerdictFilter(self.request.GET, current_verdicts(self.project))
        valid(chosen.form)
        return chosen

    def get_queryset(self) -> QuerySet[Verdict]:
        verdicts: QuerySet[Verdict] = self.chosen().qs
        return verdicts


class Claims(mixins.RetrieveModelMixin, FilteredClaims):
    """A claim with its verdict and evidence."""

    serializer_class = ClaimSerializer

    @extend_schema(parameters=[ClaimFilterSerializer])
    def list(self, request: Request, slug: str) -> Response:
        """The project's claims, the worst first."""
        return self.show_page(self.get_queryset())

    @extend_schema(request=RulingSerializer)
    @action(detail=True, methods=["post"])
    def ruling(self, request: Request, slug: str, pk: int) -> Response:
        """Confirm the verdict, or override it with an `outcome`."""
        rule(self.get_object(), self.user, **self.body(RulingSerializer))
        return self.show(current_verdicts(self.project).get(pk=pk))

    @extend_schema(request=AcceptanceSerializer)
    @action(detail=True, methods=["post"])
    def acceptance(self, request: Request, slug: str, pk: int) -> Response:
        """Let the claim stand as written. A later flag or verdict holds its story up again."""
        accept(self.get_object(), self.user, **self.body(AcceptanceSerializer))
        return self.show(current_verdicts(self.project).get(pk=pk))

    @extend_schema(responses={204: None})
    @acceptance.mapping.delete
    def withdraw_acceptance(self, request: Request, slug: str, pk: int) -> Response:
        """Take an acceptance back."""
        withdraw_acceptance(self.get_object(), self.user)
        return Response(status=204)

    @extend_schema(request=None, responses={202: ClaimSerializer})
    @action(detail=True, methods=["post"])
    def search(self, request: Request, slug: str, pk: int) -> Response:
        """Search again for an uncited claim. People's verdict stays until they decide anew."""
        search_for(self.get_object())
        return self.show(current_verdicts(self.project).get(pk=pk), 202)

    @extend_schema(responses=VerdictChangeSerializer(many=True))
    @action(detail=True, serializer_class=VerdictChangeSerializer)
    def history(self, request: Request, slug: str, pk: int) -> Response:
        """Each change of the verdict with who made it, the oldest first."""
        return self.show_page(self.get_object().history.select_related("changed_by"))


class Reports(FilteredClaims):
    costly = ["download"]
    serializer_class = ReportSerializer

    @extend_schema(parameters=[ClaimFilterSerializer])
    def retrieve(self, request: Request, slug: str) -> Response:
        """How many of the matching claims have each verdict: in all, by publisher and by date."""
        verdicts = self.get_queryset()
        publishers, days = plots.by_publisher(verdicts), plots.by_date(verdicts)
        return self.show(
            {
                "counts": Report(self.project.name, verdicts).counts(),
                "to_review": verdicts.filter(NEEDS_REVIEW).count(),
                "by_publisher": [{"publisher": it, "counts": publishers[it]} for it in publishers],
                "by_date": [{"date": day.isoformat(), "counts": days[day]} for day in days],
                "caveat": CAVEAT,
            }
        )

    @extend_schema(parameters=[ClaimFilterSerializer, ReportFormatSerializer], responses=A_REPORT)
    def download(self, request: Request, slug: str) -> StreamingHttpResponse:
        """All the matching claims in one file."""
        format_name = self.query(ReportFormatSerializer)["format"]
        return formats.download(request._request, self.project, self.chosen(), format_name)
