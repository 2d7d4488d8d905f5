from django.db.models import QuerySet
from django.forms import modelform_factory
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.evidence import documents, sources, uploads
from corpus.evidence.forms import UploadForm
from corpus.evidence.retrieval import search_library
from corpus.models import CredibleSource, EvidenceSource, LibraryDocument, Role
from factcheck_site.api.base import JSON_OR_FILES, ProjectEndpoint
from factcheck_site.api.domains import SiteAdminEndpoint
from factcheck_site.api.fields import Serializer, serializer_of, shaped, valid
from factcheck_site.api.jobs import JobSerializer

CredibleSourceForm = modelform_factory(CredibleSource, fields=["address"])
LibraryUploadSerializer = serializer_of("LibraryUpload", UploadForm.base_fields)


class DocumentSerializer(serializers.ModelSerializer[LibraryDocument]):
    class Meta:
        model = LibraryDocument
        fields = ["id", "title", "url", "file_name", "size", "created_at"]


class WholeDocumentSerializer(DocumentSerializer):
    sentences = shaped(list[str])

    class Meta(DocumentSerializer.Meta):
        fields = [*DocumentSerializer.Meta.fields, "sentences"]


class DocumentFilterSerializer(Serializer):
    q = serializers.CharField(default="", help_text="Part of the title, URL or file name.")


class RemovalSerializer(Serializer):
    whole_file = serializers.BooleanField(default=False, help_text="All that came from its file.")


class LibraryQuerySerializer(Serializer):
    q = serializers.CharField(default="", help_text="A claim, or some words.")


class HitSerializer(Serializer):
    text = serializers.CharField(source="passage")
    title = serializers.CharField(source="source.title")
    url = serializers.CharField(source="source.url", allow_blank=True)


class Documents(ProjectEndpoint):
    """The evidence library, in which claims that cite nothing are looked up."""

    needs = Role.REVIEWER
    costly = ["create"]
    parser_classes = JSON_OR_FILES
    serializer_class = DocumentSerializer

    def get_queryset(self) -> QuerySet[LibraryDocument]:
        return self.project.library_documents.all()

    @extend_schema(parameters=[DocumentFilterSerializer])
    def list(self, request: Request, slug: str) -> Response:
        named = documents.documents_of(self.project, self.query(DocumentFilterSerializer)["q"])
        return self.show_page(named.defer("sentences"))

    @extend_schema(responses=WholeDocumentSerializer)
    def retrieve(self, request: Request, slug: str, pk: int) -> Response:
        return Response(WholeDocumentSerializer(self.get_object()).data)

    @extend_schema(
        request={"multipart/form-data": LibraryUploadSerializer}, responses={202: JobSerializer}
    )
    def create(self, request: Request, slug: str) -> Response:
        """Upload a page, a table or a zip. The job's `result` counts what was added."""
        job = uploads.receive(self.project, **self.body(LibraryUploadSerializer))
        return Response(JobSerializer(job).data, 202)

    @extend_schema(parameters=[RemovalSerializer])
    def destroy(self, request: Request, slug: str, pk: int) -> Response:
        """Remove a document. Evidence already found in it stays, with its ratings."""
        documents.remove(self.get_object(), **self.query(RemovalSerializer))
        return Response(status=204)

    @extend_schema(parameters=[LibraryQuerySerializer], responses=HitSerializer(many=True))
    @action(detail=False, serializer_class=HitSerializer)
    def search(self, request: Request, slug: str) -> Response:
        """The ten best sentences of the documents and the stored abstracts."""
        return self.show_page(search_library(self.project, self.query(LibraryQuerySerializer)["q"]))


class SourceStateSerializer(Serializer):
    name = serializers.ChoiceField(EvidenceSource.values)
    title = serializers.CharField(source="label")
    is_on = serializers.BooleanField()
    obstacle = serializers.CharField(allow_blank=True, help_text="Why it cannot be turned on.")


class SourcesSerializer(Serializer):
    sources = SourceStateSerializer(many=True)
    outside_services = shaped(list[str], help_text="Where claims are sent.")


class SourceChoiceSerializer(Serializer):
    sources = serializers.ListField(child=serializers.ChoiceField(EvidenceSource.values))


class Sources(ProjectEndpoint):
    """Where the project looks for evidence."""

    serializer_class = SourcesSerializer

    def retrieve(self, request: Request, slug: str) -> Response:
        described = sources.describe_sources(self.project)
        outside = sources.outside_services(self.project)
        return self.show({"sources": described, "outside_services": outside})

    @extend_schema(request=SourceChoiceSerializer)
    def update(self, request: Request, slug: str) -> Response:
        """Turn these sources on, and the others off."""
        sources.choose_sources(self.project, self.body(SourceChoiceSerializer)["sources"])
        return self.retrieve(request, slug)


class CredibleSourceSerializer(serializers.ModelSerializer[CredibleSource]):
    class Meta:
        model = CredibleSource
        fields = ["id", "address"]


class CredibleSources(mixins.ListModelMixin, mixins.DestroyModelMixin, SiteAdminEndpoint):
    """The sites that web results are limited to."""

    queryset = CredibleSource.objects.all()
    serializer_class = CredibleSourceSerializer

    def create(self, request: Request) -> Response:
        return self.show(valid(CredibleSourceForm(self.body(CredibleSourceSerializer))).save(), 201)
