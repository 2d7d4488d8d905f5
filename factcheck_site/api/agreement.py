from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Qualification
from annotations.quality.figures import ProjectFigures
from annotations.quality.snapshots import current_figures
from annotations.quality.tasks import count_figures
from annotations.queue.qualification import allow_retake, has_passed, open_round
from corpus.models import Role
from factcheck_site.api.base import ProjectEndpoint
from factcheck_site.api.fields import Serializer, shaped
from factcheck_site.api.jobs import JobSerializer


class AgreementSerializer(Serializer):
    figures = shaped(ProjectFigures, allow_null=True, help_text="Null until the first count ends.")
    job = JobSerializer(allow_null=True, help_text="A large project is counted by a worker.")


class QualificationSerializer(serializers.ModelSerializer[Qualification]):
    user = serializers.CharField()
    passed = serializers.SerializerMethodField()
    wrong_items = shaped(list[int])

    class Meta:
        model = Qualification
        fields = ["id", "user", "percent", "size", "wrong_items", "passed", "finished_at"]

    def get_passed(self, result: Qualification) -> bool:
        return has_passed(result.project, result)


class OpenRoundSerializer(Serializer):
    items = shaped(list[int])


class Agreement(ProjectEndpoint):
    needs = Role.REVIEWER
    costly = ["retrieve", "recount"]
    serializer_class = AgreementSerializer

    def retrieve(self, request: Request, slug: str) -> Response:
        """The dashboard's figures: progress, and agreement between people and with the model."""
        return self.show(current_figures(self.project))

    @extend_schema(request=None, responses={202: JobSerializer})
    def recount(self, request: Request, slug: str) -> Response:
        """Count a large project again now."""
        return Response(JobSerializer(count_figures.enqueue(project_id=self.project.pk)).data, 202)


class Qualifications(mixins.ListModelMixin, ProjectEndpoint):
    """The results of finished qualification rounds."""

    needs = Role.REVIEWER
    serializer_class = QualificationSerializer

    def get_queryset(self) -> QuerySet[Qualification]:
        return self.project.qualifications.select_related("user").order_by("-pk")

    def destroy(self, request: Request, slug: str, pk: int) -> Response:
        """Forget a round, so that its annotator can take it again."""
        allow_retake(self.get_object())
        return Response(status=204)

    @extend_schema(request=None)
    @action(["post"], detail=False, url_path="open-round", serializer_class=OpenRoundSerializer)
    def open_round(self, request: Request, slug: str) -> Response:
        """Make the oldest gold items the round that every annotator takes from now on."""
        return self.show({"items": [item.pk for item in open_round(self.project)]})
