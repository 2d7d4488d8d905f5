from typing import Any, TypedDict

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Basis, Verdict
from corpus.models import Role
from factcheck_site.api.base import ProjectEndpoint
from factcheck_site.api.fields import Serializer, serializer_of_filters, shaped, valid
from verification.reports import formats
from verification.reports.filters import VerdictFilter
from verification.reports.findings import current_verdicts, finding

ClaimFilterSerializer = serializer_of_filters("ClaimFilter", VerdictFilter)
A_FILE = {(200, "application/json"): OpenApiTypes.ANY, (200, "*/*"): OpenApiTypes.BINARY}


class ArticleRecord(TypedDict):
    id: int
    title: str
    url: str
    publisher: str
    published_on: str | None


class PaperRecord(TypedDict):
    title: str
    doi: str
    pmid: str
    notice: str | None


class EvidenceRecord(TypedDict):
    text: str
    score: float | None
    stance: str | None
    source: str | None
    deciding: bool


class Flag(TypedDict):
    kind: str
    detail: str


class ClaimSerializer(Serializer):
    """A claim with its verdict: the same record as in reports and from `factcheck verify`."""

    id = serializers.IntegerField()
    text = serializers.CharField(help_text="Empty for a link with no claim.")
    sentence = serializers.CharField()
    spans = shaped(list[list[int]])
    url = serializers.CharField(allow_null=True)
    verdict = serializers.ChoiceField(Verdict.Label.values)
    reason = serializers.ChoiceField(Verdict.Reason.choices, allow_null=True)
    explanation = serializers.CharField()
    basis = serializers.ChoiceField(Basis.values, allow_null=True)
    model = serializers.CharField(allow_null=True)
    flags = shaped(list[Flag])
    article = shaped(ArticleRecord)
    paper = shaped(PaperRecord, allow_null=True)
    evidence = shaped(list[EvidenceRecord])

    def to_representation(self, instance: Verdict) -> dict[str, Any]:
        return finding(instance).as_record()


class ReportSerializer(Serializer):
    counts = shaped(dict[str, int], help_text="The number of claims with each verdict.")
    caveat = serializers.CharField()


class ReportFormatSerializer(Serializer):
    format = serializers.ChoiceField(list(formats.WRITERS), default="json")


class FilteredClaims(ProjectEndpoint):
    needs = Role.REVIEWER

    def get_queryset(self) -> QuerySet[Verdict]:
        chosen = VerdictFilter(self.request.GET, current_verdicts(self.project))
        valid(chosen.form)
        verdicts: QuerySet[Verdict] = chosen.qs
        return verdicts


class Claims(mixins.RetrieveModelMixin, FilteredClaims):
    """A claim with its verdict and evidence."""

    serializer_class = ClaimSerializer

    @extend_schema(parameters=[ClaimFilterSerializer])
    def list(self, request: Request, slug: str) -> Response:
        """The project's claims in reading order, newest article first."""
        return self.show_page(self.get_queryset())


class Report(FilteredClaims):
    costly = ["download"]
    serializer_class = ReportSerializer

    @extend_schema(parameters=[ClaimFilterSerializer])
    def retrieve(self, request: Request, slug: str) -> Response:
        """How many of the matching claims have each verdict."""
        counts = formats.Report(self.project.name, self.get_queryset()).counts()
        return self.show({"counts": counts, "caveat": formats.CAVEAT})

    @extend_schema(parameters=[ClaimFilterSerializer, ReportFormatSerializer], responses=A_FILE)
    def download(self, request: Request, slug: str) -> StreamingHttpResponse:
        """All the matching claims in one file."""
        chosen = self.query(ReportFormatSerializer)["format"]
        return formats.download(self.project, self.get_queryset(), chosen)
