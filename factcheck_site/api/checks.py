from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.models import Role
from factcheck_site.api.articles import ArticleSerializer
from factcheck_site.api.base import JSON_OR_FILES, ProjectEndpoint
from factcheck_site.api.fields import AboutField, Serializer, serializer_of, shaped, valid
from factcheck_site.api.jobs import JobSerializer
from jobs.models import Job
from verification.views.checks import CheckForm

CheckFilesSerializer = serializer_of(
    "CheckFiles", CheckForm.base_fields, about=AboutField(required=False)
)
CheckTextSerializer = serializer_of(
    "CheckText",
    {
        name: CheckForm.base_fields[name]
        for name in ("text", "claims", "claim", "confidential", "replaces")
    },
    about=AboutField(required=False),
)


class CheckSerializer(Serializer):
    article = ArticleSerializer(allow_null=True)
    job = JobSerializer(allow_null=True)
    notes = shaped(list[str], help_text="What was assumed in reading the files.")


class Checks(ProjectEndpoint):
    needs = Role.REVIEWER
    costly = ["create"]
    repeatable = ["about"]
    parser_classes = JSON_OR_FILES
    serializer_class = CheckSerializer

    @extend_schema(
        request={
            "application/json": CheckTextSerializer,
            "multipart/form-data": CheckFilesSerializer,
        },
        responses={201: CheckSerializer, 202: CheckSerializer},
    )
    def create(self, request: Request, slug: str) -> Response:
        """Check an article: `text` is its address, HTML, Markdown or text, or else send a `file`.

        A file may also be a Word draft, which the report's `docx` format gives back with comments.

        `claims` overrides the project's choice of which to check. Or send one `claim` to search
        evidence for, which goes to whatever outside sources the project has turned on.

        `about` gives the papers that the story is about, and has the whole story checked. With
        `confidential`, nothing about the story or its papers is sent to any outside service.

        `replaces` is the id of an article whose story this is a new version of.

        An address, or over 500 `papers`, gives 202 and a `job`, whose `result` gets `article_id`.
        The rest give 201 and the `article`. Then poll its claims until `is_pending` is false.
        """
        given = self.body(CheckFilesSerializer)
        form = valid(CheckForm(given, request.FILES))
        started = form.start(self.project, self.user)
        if isinstance(started, Job):
            return self.show({"article": None, "job": started, "notes": form.notes}, 202)
        return self.show({"article": started, "job": None, "notes": form.notes}, 201)
