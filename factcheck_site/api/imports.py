from dataclasses import asdict, replace
from typing import TypedDict

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.interchange import undoing, uploads
from annotations.interchange.detection import FORMATS
from annotations.interchange.preview import Preview
from annotations.interchange.reading import MAX_NAME_LENGTH
from annotations.models import Upload
from corpus.files.notes import ENCODING_HELP, checked_encoding
from corpus.models import Role
from factcheck_site.api.base import JSON_OR_FILES, ProjectEndpoint
from factcheck_site.api.errors import RefusalError
from factcheck_site.api.fields import Serializer, shaped
from factcheck_site.api.jobs import JobSerializer
from factcheck_site.api.papers import FileSerializer


class Summary(TypedDict):
    headline: str
    added: dict[str, int]
    notes: list[str]
    skipped: list[str]


class ImportOptionsSerializer(Serializer):
    format = serializers.ChoiceField(
        list(FORMATS), required=False, allow_blank=True, help_text="Empty detects it."
    )
    columns = serializers.DictField(
        child=serializers.CharField(allow_blank=True, trim_whitespace=False),
        required=False,
        help_text="From each of the preview's `mappable` fields to the column that holds it.",
    )
    sheet = serializers.CharField(required=False, allow_blank=True)
    labels = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="The labels that mark claims."
    )
    annotator = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=MAX_NAME_LENGTH,
        help_text="Whose answers these are, where the file does not say.",
    )
    skip_bad_rows = serializers.BooleanField(required=False)
    encoding = serializers.CharField(required=False, allow_blank=True, help_text=ENCODING_HELP)

    def validate_encoding(self, name: str) -> str:
        return checked_encoding(name)


class ImportSerializer(serializers.ModelSerializer[Upload]):
    options = serializers.SerializerMethodField()
    can_start = serializers.BooleanField()
    job = JobSerializer(allow_null=True)
    can_undo = serializers.BooleanField()
    undo_job = JobSerializer(allow_null=True)
    summary = shaped(Summary, allow_null=True, help_text="Null until the import has succeeded.")

    class Meta:
        model = Upload
        fields = [
            "id",
            "name",
            "options",
            "can_start",
            "job",
            "summary",
            "created_at",
            "can_undo",
            "undo_job",
        ]

    @extend_schema_field(ImportOptionsSerializer)
    def get_options(self, upload: Upload) -> object:
        return asdict(uploads.options_of(upload))


class PieceSerializer(Serializer):
    text = serializers.CharField()
    is_link = serializers.BooleanField()
    is_claim = serializers.BooleanField()


class ExampleSerializer(Serializer):
    pieces = PieceSerializer(many=True)
    details = shaped(list[str])


class PreviewSerializer(Serializer):
    error = serializers.CharField(help_text="Why the file cannot be read with these options.")
    formats = shaped(list[str])
    encoding = serializers.CharField(help_text="In which it was read. Empty for a workbook.")
    columns = shaped(list[str])
    mappable = serializers.SerializerMethodField()
    rows = shaped(list[list[str]])
    examples = ExampleSerializer(many=True)
    problems = serializers.ListField(child=serializers.CharField())
    notes = shaped(list[str])

    def get_mappable(self, preview: Preview) -> list[str]:
        return list(preview.fields)


class Imports(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectEndpoint):
    """Uploaded files, with the state of their import."""

    needs = Role.REVIEWER
    costly = ["create", "preview"]
    parser_classes = JSON_OR_FILES
    serializer_class = ImportSerializer

    def get_queryset(self) -> QuerySet[Upload]:
        return self.project.uploads.select_related("job", "undo_job")

    @extend_schema(request={"multipart/form-data": FileSerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Upload a file in any supported format. Nothing is imported until `start`."""
        file = self.body(FileSerializer)["file"]
        return self.show(uploads.receive(self.project, file, self.user), 201)

    @action(detail=True, serializer_class=PreviewSerializer)
    def preview(self, request: Request, slug: str, pk: int) -> Response:
        """What the import would make of the start of the file, with its present options."""
        return self.show(uploads.preview_of(self.get_object()))

    @extend_schema(request={"application/json": ImportOptionsSerializer})
    def partial_update(self, request: Request, slug: str, pk: int) -> Response:
        """Change some options."""
        return self.show(self._configure(start=False))

    @extend_schema(
        request={"application/json": ImportOptionsSerializer}, responses={202: ImportSerializer}
    )
    @action(["post"], detail=True)
    def start(self, request: Request, slug: str, pk: int) -> Response:
        """Import the file, with any last changes to its options. Poll until its job is finished."""
        return self.show(self._configure(start=True), 202)

    @extend_schema(request=None, responses={202: ImportSerializer})
    @action(["post"], detail=True)
    def undo(self, request: Request, slug: str, pk: int) -> Response:
        """Delete what the import added, if nobody has answered it. Poll its `undo_job`."""
        return self.show(undoing.start(self.get_object()), 202)

    def destroy(self, request: Request, slug: str, pk: int) -> Response:
        """Discard the file. What was imported from it stays."""
        uploads.discard(self.get_object())
        return Response(status=204)

    def _configure(self, *, start: bool) -> Upload:
        upload = self.get_object()
        options = replace(uploads.options_of(upload), **self.body(ImportOptionsSerializer))
        if not upload.can_start:
            message = "This file's import has begun, or the file has expired. Upload it again."
            raise RefusalError(409, "unavailable", message)
        return uploads.configure(upload, options, start=start)
