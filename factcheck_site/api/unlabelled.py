from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from factcheck_site.api.base import ProjectEndpoint
from factcheck_site.api.fields import Serializer
from factcheck_site.api.jobs import JobWithResultSerializer
from verification.models.unlabelled import MAX_KEYWORDS_LENGTH
from verification.training.unlabelled import contents, launching


class StepSerializer(Serializer):
    name = serializers.CharField()
    total = serializers.IntegerField()
    done = serializers.IntegerField()
    kept = serializers.IntegerField(help_text="How many of `unit` it passed on to the next.")
    unit = serializers.CharField()


class ParaphrasedPairSerializer(Serializer):
    original = serializers.ListField(child=serializers.CharField(), help_text="Claim, passage.")
    paraphrase = serializers.ListField(child=serializers.CharField())


class UnlabelledSetSerializer(Serializer):
    keywords = serializers.CharField(allow_blank=True)
    job = JobWithResultSerializer(allow_null=True, help_text="The latest build.")
    steps = StepSerializer(many=True)
    examples = ParaphrasedPairSerializer(many=True)


class BuildSerializer(Serializer):
    keywords = serializers.CharField(
        required=False,
        allow_blank=True,
        max_length=MAX_KEYWORDS_LENGTH,
        help_text="Separated by commas. Empty means every article, and absent the last ones used.",
    )


class Unlabelled(ProjectEndpoint):
    """The project's unlabelled set for UDA."""

    costly = ["build"]
    serializer_class = UnlabelledSetSerializer

    def retrieve(self, request: Request, slug: str) -> Response:
        return self.show(self._state())

    @extend_schema(request=BuildSerializer, responses={202: UnlabelledSetSerializer})
    def build(self, request: Request, slug: str) -> Response:
        """Build the set, or go on with it. Poll until its job is finished."""
        launching.launch(self.project, self.body(BuildSerializer).get("keywords"))
        return self.show(self._state(), 202)

    @extend_schema(request=None)
    def cancel(self, request: Request, slug: str) -> Response:
        """Stop the build. What it has done is kept."""
        launching.cancel(self.project)
        return self.show(self._state())

    def destroy(self, request: Request, slug: str) -> Response:
        """Empty the set, so that the next build does every step again."""
        launching.clear(self.project)
        return Response(status=204)

    def _state(self) -> dict[str, object]:
        return {
            "keywords": launching.set_of(self.project).keywords,
            "job": launching.last_build(self.project),
            "steps": contents.steps(self.project),
            "examples": contents.examples(self.project),
        }
