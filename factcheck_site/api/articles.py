from typing import TypedDict

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.items.story import place_sentence, story_citation
from annotations.review.items import mark_as_claim
from corpus.about import drop_about
from corpus.articles import cite_link, declare_version
from corpus.fulltext.supplied import attach_paper_file
from corpus.given_papers import attach
from corpus.library import paste_abstract
from corpus.matching.choosing import choose_paper
from corpus.matching.finding import Query, find_candidates, query_for
from corpus.models import Article, Citation, Role, Scope, Sentence
from corpus.scopes import widen
from corpus.versions import story_named, versions_of
from factcheck_site.api.base import JSON_OR_FILES, ProjectEndpoint
from factcheck_site.api.claims import ClaimSerializer
from factcheck_site.api.fields import AboutField, Serializer, serializer_of, shaped, valid
from factcheck_site.api.finding import CandidatesSerializer, ChoiceSerializer, QuerySerializer
from factcheck_site.api.jobs import JobSerializer
from factcheck_site.api.papers import AbstractSerializer, PaperSerializer
from verification.pipeline import checks
from verification.reports.article import verdicts_of
from verification.reports.article_verdict import ArticleVerdictRecord, article_verdict
from verification.reports.attention import Attention
from verification.reports.coverage import CoverageRecord, coverage_of
from verification.reports.filters import current_articles
from verification.reports.revision import EarlierRecord, Edit, Outcome, revision_of
from verification.reports.sign_off import SignOff, SignOffRecord, Status, sign_off, sign_offs
from verification.views.about import AboutForm
from verification.views.versions import VersionForm

ReplacesSerializer = serializer_of("Replaces", VersionForm.base_fields)


class OtherLink(TypedDict):
    start: int
    end: int
    url: str


class CitationSerializer(serializers.ModelSerializer[Citation]):
    anchor = serializers.CharField()
    paper = PaperSerializer(allow_null=True)

    class Meta:
        model = Citation
        fields = [
            *("id", "sentence", "start", "end", "anchor", "url", "state", "problem", "paper"),
            *("origin", "is_withdrawn", "reference", "doubt", "chosen_by"),
        ]


class CitationDetailSerializer(CitationSerializer):
    abstract = AbstractSerializer(allow_null=True)

    class Meta(CitationSerializer.Meta):
        fields = [*CitationSerializer.Meta.fields, "abstract"]


class SentenceSerializer(serializers.ModelSerializer[Sentence]):
    citations = CitationSerializer(many=True)
    other_links = serializers.SerializerMethodField(help_text="They lead to no known research.")

    class Meta:
        model = Sentence
        fields = ["id", "position", "paragraph", "kind", "text", "citations", "other_links"]

    def get_other_links(self, sentence: Sentence) -> list[OtherLink]:
        return [
            {"start": start, "end": end, "url": url} for start, end, url in sentence.other_links
        ]


class ObstacleSerializer(Serializer):
    id = serializers.IntegerField(help_text="The claim's.")
    text = serializers.CharField()
    why = serializers.ChoiceField(Attention.values)


class SignOffSerializer(Serializer):
    ready = serializers.BooleanField()
    status = serializers.ChoiceField(Status.values)
    summary = serializers.CharField()
    in_the_way = ObstacleSerializer(many=True)
    accepted = serializers.IntegerField(help_text="The claims that a reviewer lets stand.")


class ArticleSerializer(serializers.ModelSerializer[Article]):
    sign_off = serializers.SerializerMethodField()

    class Meta:
        model = Article
        fields = [
            *("id", "sign_off", "title", "url", "publisher", "published_on"),
            *("claims", "is_confidential", "version", "replaced_by", "created_at"),
        ]

    @extend_schema_field(SignOffSerializer)
    def get_sign_off(self, article: Article) -> SignOffRecord:
        of_page: dict[int, SignOff] = self.context.get("sign_offs", {})
        return (of_page.get(article.pk) or sign_off(article)).as_record()


class ArticleDetailSerializer(ArticleSerializer):
    sentences = SentenceSerializer(many=True)
    about = CitationSerializer(many=True, help_text="The papers that the story is about.")

    class Meta(ArticleSerializer.Meta):
        fields = [*ArticleSerializer.Meta.fields, "about", "sentences"]


class ArticleClaimsSerializer(Serializer):
    sign_off = SignOffSerializer()
    is_pending = serializers.BooleanField(help_text="Ask again until this is false or a job fails.")
    can_try_again = serializers.BooleanField(help_text="Something failed that `retry` may mend.")
    jobs = JobSerializer(many=True)
    note = serializers.CharField(help_text="Why there is nothing to check, if that is so.")
    coverage = shaped(
        CoverageRecord, allow_null=True, help_text="Null if only uncited claims are checked."
    )
    claims = ClaimSerializer(many=True)
    article_verdict = shaped(
        ArticleVerdictRecord, allow_null=True, help_text="Null if it has no uncited claim."
    )


class ClaimChangeSerializer(Serializer):
    id = serializers.IntegerField(allow_null=True, help_text="The claim's, if it is still there.")
    text = serializers.CharField()
    outcome = serializers.ChoiceField(Outcome.values)
    edit = serializers.ChoiceField(Edit.values)
    in_the_way = serializers.ChoiceField(Attention.values, allow_null=True)
    carried = serializers.BooleanField(help_text="It kept its answers, ruling and acceptance.")
    earlier = shaped(EarlierRecord, allow_null=True)


class VersionsSerializer(Serializer):
    versions = shaped(list[int], help_text="The articles' ids, the oldest first.")
    is_pending = serializers.BooleanField(help_text="Until this is false, `changes` may change.")
    changes = ClaimChangeSerializer(many=True, help_text="Since the version before this one.")


class SearchSerializer(Serializer):
    q = serializers.CharField(default="", help_text="Part of the title or the publisher.")


class LinkSerializer(Serializer):
    start = serializers.IntegerField(min_value=0)
    end = serializers.IntegerField(min_value=0)
    url = serializers.CharField(trim_whitespace=False)


class PlacingSerializer(Serializer):
    citation = serializers.IntegerField(
        min_value=1,
        allow_null=True,
        help_text="Any of the article's citations of the paper, or null for no paper.",
    )
    seen = serializers.IntegerField(
        default=None,
        help_text="The id of the sentence's `story` citation that you saw, or 0 for none. "
        "A later change is then refused.",
    )


class PlacedSerializer(Serializer):
    citation = CitationSerializer(allow_null=True, help_text="The sentence's own, from now on.")


class PastedAbstractSerializer(Serializer):
    text = serializers.CharField()


class AboutSerializer(Serializer):
    about = AboutField(required=True)


class PaperFileSerializer(Serializer):
    file = serializers.FileField()


class Articles(ProjectEndpoint):
    needs = Role.REVIEWER
    costly = ["about"]
    repeatable = ["about"]
    serializer_class = ArticleSerializer

    def get_queryset(self) -> QuerySet[Article]:
        return self.project.articles.all()

    @extend_schema(parameters=[SearchSerializer])
    def list(self, request: Request, slug: str) -> Response:
        """The newest version of each article, newest first. A check or an import adds one."""
        listed = current_articles(self.project, self.query(SearchSerializer)["q"])
        page = self.paginate_queryset(listed) or []
        context = {"sign_offs": sign_offs(self.project, page)}
        return self.get_paginated_response(ArticleSerializer(page, many=True, context=context).data)

    @extend_schema(responses=ArticleDetailSerializer)
    def retrieve(self, request: Request, slug: str, pk: int) -> Response:
        """An article with its sentences and their links. Offsets count code points."""
        found = self.get_queryset().prefetch_related("sentences__citations__paper")
        return Response(ArticleDetailSerializer(get_object_or_404(found, pk=pk)).data)

    @action(detail=True, serializer_class=ArticleClaimsSerializer)
    def claims(self, request: Request, slug: str, pk: int) -> Response:
        """The result of a check, as far as it has come."""
        article = self.get_object()
        progress, signed = checks.progress_of(article), sign_off(article)
        verdict, coverage = article_verdict(article), coverage_of(article)
        found = {"claims": verdicts_of(article), "article_verdict": verdict and verdict.as_record()}
        whole = {"sign_off": signed.as_record(), "coverage": coverage and coverage.as_record()}
        return self.show(progress._asdict() | found | whole)

    @action(detail=True, url_path="sign-off", serializer_class=SignOffSerializer)
    def sign_off(self, request: Request, slug: str, pk: int) -> Response:
        """Whether the story is ready, and what is in the way if not."""
        return self.show(sign_off(self.get_object()).as_record())

    @action(detail=True, serializer_class=VersionsSerializer)
    def versions(self, request: Request, slug: str, pk: int) -> Response:
        """The story's versions, and what was fixed, is still open and is new in this one."""
        article = self.get_object()
        is_pending, revision = sign_off(article).status == Status.CHECKING, revision_of(article)
        changes = [change.as_record() for change in revision.changes] if revision else []
        ids = [each.pk for each in versions_of(article)]
        return self.show({"versions": ids, "is_pending": is_pending, "changes": changes})

    @extend_schema(request=ReplacesSerializer)
    @action(["post"], detail=True)
    def replaces(self, request: Request, slug: str, pk: int) -> Response:
        """Make this article the new version of a story that was added before it."""
        article = self.get_object()
        earlier = story_named(self.project, self.body(ReplacesSerializer)["replaces"])
        return self.show(declare_version(article, earlier))

    @extend_schema(request=None, responses={202: None})
    @action(["post"], detail=True, url_path="check-all")
    def check_all(self, request: Request, slug: str, pk: int) -> Response:
        """Check both its cited and its uncited claims, where only one kind was."""
        widen(self.get_object(), Scope.ALL)
        return Response(status=202)

    @extend_schema(request=AboutSerializer, responses={202: ArticleDetailSerializer})
    @action(["post"], detail=True, parser_classes=JSON_OR_FILES)
    def about(self, request: Request, slug: str, pk: int) -> Response:
        """Add papers that the story is about, and check the whole story against them."""
        article = self.get_object()
        attach(article, valid(AboutForm(self.body(AboutSerializer))).cleaned_data["about"])
        return Response(self.retrieve(request, slug, pk).data, 202)

    @extend_schema(responses={204: None})
    @action(["delete"], detail=True, url_path="about/<int:about_id>")
    def remove_about(self, request: Request, slug: str, pk: int, about_id: int) -> Response:
        """The story is not about this one. The id is that of an entry of its `about`."""
        drop_about(self.get_object(), about_id)
        return Response(status=204)

    @extend_schema(request=None, responses={202: None})
    @action(["post"], detail=True, url_path="make-public")
    def make_public(self, request: Request, slug: str, pk: int) -> Response:
        """End a check's confidentiality. Its links, papers and uncited claims are looked up."""
        checks.end_confidentiality(self.get_object())
        return Response(status=202)

    @extend_schema(request=None, responses={202: None})
    @action(["post"], detail=True, url_path="check-story")
    def check_story(self, request: Request, slug: str, pk: int) -> Response:
        """Also check its headline, and the other sentences that report its papers."""
        widen(self.get_object(), Scope.STORY)
        return Response(status=202)

    @extend_schema(request=None, responses={202: None})
    @action(["post"], detail=True)
    def retry(self, request: Request, slug: str, pk: int) -> Response:
        """Look once more for missing abstracts and evidence, and restart work that failed."""
        checks.try_again(self.get_object())
        return Response(status=202)


class Sentences(ProjectEndpoint):
    needs = Role.REVIEWER
    serializer_class = CitationSerializer

    def get_queryset(self) -> QuerySet[Sentence]:
        return Sentence.objects.filter(article__project=self.project)

    @extend_schema(request=LinkSerializer, responses={201: CitationSerializer})
    @action(["post"], detail=True)
    def cite(self, request: Request, slug: str, pk: int) -> Response:
        """Check one of the sentence's `other_links` as a link to research."""
        return self.show(cite_link(self.get_object(), **self.body(LinkSerializer)), 201)

    @extend_schema(request=None, responses={202: None})
    @action(["post"], detail=True)
    def mark(self, request: Request, slug: str, pk: int) -> Response:
        """Check the sentence as an uncited claim, whatever the detector makes of it."""
        mark_as_claim(self.get_object(), self.user)
        return Response(status=202)

    @extend_schema(request=PlacingSerializer)
    @action(["post"], detail=True, serializer_class=PlacedSerializer)
    def place(self, request: Request, slug: str, pk: int) -> Response:
        """Say which of its story's papers a sentence with no link reports, or that it has none."""
        sentence, given = self.get_object(), self.body(PlacingSerializer)
        place_sentence(sentence, given["citation"], self.user, seen=given["seen"])
        return self.show({"citation": story_citation(sentence)})


class Citations(mixins.RetrieveModelMixin, ProjectEndpoint):
    """A link to research, with its paper and the abstract that it is checked against."""

    needs = Role.REVIEWER
    costly = ["candidates", "full_text"]
    serializer_class = CitationDetailSerializer

    def get_queryset(self) -> QuerySet[Citation]:
        return Citation.objects.filter(sentence__article__project=self.project)

    @extend_schema(request=PastedAbstractSerializer)
    @action(["put"], detail=True)
    def abstract(self, request: Request, slug: str, pk: int) -> Response:
        """Supply the abstract. The project's other links to the same paper get it too."""
        paste_abstract(self.get_object(), self.body(PastedAbstractSerializer)["text"])
        return self.show(self.get_object())

    @extend_schema(parameters=[QuerySerializer])
    @action(detail=True, serializer_class=CandidatesSerializer)
    def candidates(self, request: Request, slug: str, pk: int) -> Response:
        """Papers that a reference or a mention may mean, from the project and from Europe PMC.

        With no parameter, the search goes by what the story says of the paper.
        """
        citation, asked = self.get_object(), self.query(QuerySerializer)
        return self.show(
            find_candidates(citation, Query(**asked) if asked else query_for(citation))
        )

    @extend_schema(request=ChoiceSerializer)
    @action(["post"], detail=True)
    def paper(self, request: Request, slug: str, pk: int) -> Response:
        """Choose the paper of a reference or a mention.

        One that had another paper's abstract is withdrawn, and the reply is its successor.
        """
        given = self.body(ChoiceSerializer)
        return self.show(choose_paper(self.get_object(), self.user, **given))

    @extend_schema(request={"multipart/form-data": PaperFileSerializer})
    @action(["put"], detail=True, url_path="full-text", parser_classes=JSON_OR_FILES)
    def full_text(self, request: Request, slug: str, pk: int) -> Response:
        """Attach the cited paper, as a PDF, JATS or text. It stays within the project."""
        upload = self.body(PaperFileSerializer)["file"]
        attach_paper_file(self.get_object(), upload.name, upload.read())
        return self.show(self.get_object())
