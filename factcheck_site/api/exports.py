from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.interchange import exporting
from annotations.interchange.views import download
from corpus.models import Role
from factcheck_site.api.base import ProjectEndpoint
from factcheck_site.api.claims import A_FILE
from factcheck_site.api.fields import Serializer, shaped


class ExportChoiceSerializer(Serializer):
    what = serializers.ChoiceField(list(exporting.FORMATS), default="annotations")
    format = serializers.ChoiceField(
        sorted({name for names in exporting.FORMATS.values() for name in names}),
        default="jsonl",
        help_text=f"Sentences come as {' or '.join(exporting.SENTENCE_FORMATS)}.",
    )
    only = serializers.ChoiceField(list(exporting.SCOPES.items()), default="all")


class ExportSerializer(Serializer):
    filename = serializers.CharField()
    content_type = serializers.CharField()
    count = serializers.IntegerField()
    notes = shaped(list[str], help_text="What the format cannot hold, and what is left out.")


@extend_schema(parameters=[ExportChoiceSerializer])
class Export(ProjectEndpoint):
    needs = Role.REVIEWER
    costly = ["retrieve", "download"]
    serializer_class = ExportSerializer

    def retrieve(self, request: Request, slug: str) -> Response:
        """What the download with the same parameters will hold, and what it cannot."""
        return self.show(self._export())

    @extend_schema(responses=A_FILE)
    def download(self, request: Request, slug: str) -> StreamingHttpResponse:
        """The project's annotations or sentences in one file."""
        return download(self._export())

    def _export(self) -> exporting.Export:
        return exporting.export(self.project, **self.query(ExportChoiceSerializer))
