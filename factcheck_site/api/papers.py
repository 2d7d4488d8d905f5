import json
from functools import partial

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.files.notes import ENCODING_HELP, reading_files
from corpus.files.papers import read_papers
from corpus.library import add_papers_in_turns
from corpus.models import Abstract, Paper, Passage, Role
from corpus.papers import current_abstracts
from factcheck_site.api.base import JSON_OR_FILES, ProjectEndpoint
from factcheck_site.api.fields import Serializer

_optional_text = partial(serializers.CharField, required=False, allow_blank=True, allow_null=True)


class NewPaperSerializer(Serializer):
    """A row of a file of papers, whose reader says what is wrong with it."""

    abstract = _optional_text()
    title = _optional_text()
    url = _optional_text()
    doi = _optional_text()
    pmid = _optional_text()
    pmcid = _optional_text()
    authors = serializers.ListField(child=serializers.CharField(), required=False)
    journal = _optional_text()
    year = _optional_text()
    notice = _optional_text(help_text="`retracted`, `concern` or `corrected`.")
    preprint = serializers.BooleanField(required=False)
    species = serializers.ListField(child=serializers.CharField(), required=False)
    publication_types = serializers.ListField(child=serializers.CharField(), required=False)


class NewPapersSerializer(Serializer):
    papers = NewPaperSerializer(many=True, allow_empty=False)


class FileSerializer(Serializer):
    file = serializers.FileField()


class PapersFileSerializer(FileSerializer):
    encoding = serializers.CharField(default="", allow_blank=True, help_text=ENCODING_HELP)


class PaperSearchSerializer(Serializer):
    q = serializers.CharField(default="", help_text="Part of the title, or a whole identifier.")


class PassageSerializer(serializers.ModelSerializer[Passage]):
    class Meta:
        model = Passage
        fields = ["section", "text"]


class AbstractSerializer(serializers.ModelSerializer[Abstract]):
    passages = PassageSerializer(many=True)

    class Meta:
        model = Abstract
        fields = ["version", "source", "passages"]


class PaperSerializer(serializers.ModelSerializer[Paper]):
    authors = serializers.ListField(child=serializers.CharField())
    publication_types = serializers.ListField(child=serializers.CharField())
    species = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Paper
        fields = [
            *("id", "title", "doi", "pmid", "pmcid", "journal", "year"),
            *("publication_types", "species", "notice", "is_preprint", "authors"),
        ]


class PaperDetailSerializer(PaperSerializer):
    abstract = serializers.SerializerMethodField()

    class Meta(PaperSerializer.Meta):
        fields = [*PaperSerializer.Meta.fields, "abstract"]

    @extend_schema_field(AbstractSerializer(allow_null=True))
    def get_abstract(self, paper: Paper) -> object:
        newest = current_abstracts([paper]).get(paper.pk)
        return newest and AbstractSerializer(newest).data


class AddedPapersSerializer(Serializer):
    papers = PaperSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())


class Papers(ProjectEndpoint):
    needs = Role.REVIEWER
    costly = ["create"]
    parser_classes = JSON_OR_FILES
    serializer_class = PaperSerializer

    def get_queryset(self) -> QuerySet[Paper]:
        return self.project.papers.order_by("-pk")

    @extend_schema(parameters=[PaperSearchSerializer])
    def list(self, request: Request, slug: str) -> Response:
        """The project's own library, which is tried before any paper service."""
        papers = self.get_queryset()
        if text := self.query(PaperSearchSerializer)["q"]:
            by_identifier = Q(doi__iexact=text) | Q(pmid=text) | Q(pmcid__iexact=text)
            papers = papers.filter(Q(title__icontains=text) | by_identifier)
        return self.show_page(papers)

    @extend_schema(responses=PaperDetailSerializer)
    def retrieve(self, request: Request, slug: str, pk: int) -> Response:
        """A paper of the library, with its newest abstract."""
        return Response(PaperDetailSerializer(self.get_object()).data)

    @extend_schema(
        request={
            "application/json": NewPapersSerializer,
            "multipart/form-data": PapersFileSerializer,
        },
        responses={201: AddedPapersSerializer},
    )
    def create(self, request: Request, slug: str) -> Response:
        """Add papers, as JSON or as a file: a table, a PubMed export, RIS, BibTeX or CSL-JSON.

        A PDF or JATS file gives one paper, with its full text.

        One bad row stops all. Links that wait for a paper's `url`, `doi`, `pmid` or `pmcid` get it.
        A paper with an identifier needs no `abstract`, which is then looked up. An entry of a
        reference list that no link could lead to is left out.
        """
        if request.FILES:
            given = self.body(PapersFileSerializer)
            data, name, encoding = given["file"].read(), given["file"].name, given["encoding"]
        else:
            rows = self.body(NewPapersSerializer)["papers"]
            data, name, encoding = json.dumps(rows).encode(), "papers.json", ""
        with reading_files(encoding) as notes:
            drafts = read_papers(data, name)
        added = {"papers": add_papers_in_turns(self.project, drafts), "notes": notes.lines}
        return Response(AddedPapersSerializer(added).data, 201)
