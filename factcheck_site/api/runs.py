from typing import Any, TypedDict

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from factcheck_site.api.base import AdminEndpoint
from factcheck_site.api.fields import Serializer, serializer_of, shaped, valid
from factcheck_site.api.jobs import JobSerializer
from factcheck_site.api.recipes import RecipeSerializer
from factcheck_site.api.versions import ComparisonSerializer, ScopeSerializer, TrainedForSerializer
from jobs.errors import UserError
from verification.admin.launch_form import LaunchForm
from verification.models import TrainingRun
from verification.training import launching

LaunchSerializer = serializer_of(
    "Launch", LaunchForm.base_fields, project=ScopeSerializer().fields["project"]
)


class Epoch(TypedDict):
    stage: str
    epoch: int
    loss: float | None
    dev: float | None


class ReadinessSerializer(Serializer):
    train = serializers.IntegerField()
    dev = serializers.IntegerField()
    test = serializers.IntegerField()
    problems = shaped(list[str], help_text="The run can be launched if there are none.")
    notes = shaped(list[str], help_text="Worth knowing, such as answers that are left out.")


class TrainingRunSerializer(serializers.ModelSerializer[TrainingRun]):
    recipe = RecipeSerializer()
    project = serializers.CharField(source="project.slug", allow_null=True)
    job = JobSerializer(allow_null=True, help_text="Null if it was begun on the command line.")
    curve = shaped(list[Epoch])
    comparison = ComparisonSerializer(allow_null=True, help_text="Made as the run ended.")

    class Meta:
        model = TrainingRun
        fields = [
            *("id", "task", "recipe", "project", "use_answers", "dataset", "start_from"),
            *("retrain_every", "is_automatic", "created_at"),
            *("job", "expected_end", "curve", "log", "version"),
            *("answers", "comparison", "outcome"),
        ]


class TrainingRuns(mixins.RetrieveModelMixin, AdminEndpoint):
    """A run with its progress. Once it has succeeded, `version` is the model that it made."""

    costly = ["create", "check"]
    serializer_class = TrainingRunSerializer

    def get_queryset(self) -> QuerySet[TrainingRun]:
        return launching.runs_for(self.user).select_related("project", "job", "comparison")

    @extend_schema(parameters=[TrainedForSerializer])
    def list(self, request: Request) -> Response:
        """The runs of the projects that the caller manages, newest first."""
        return self.show_page(self.get_queryset().filter(**self.query(TrainedForSerializer)))

    @extend_schema(request=LaunchSerializer)
    @action(["post"], detail=False, serializer_class=ReadinessSerializer)
    def check(self, request: Request) -> Response:
        """How much data a run would have, and all that would stop it. Launches nothing."""
        return self.show(launching.check(self._unsaved_run()))

    @extend_schema(request=LaunchSerializer)
    def create(self, request: Request) -> Response:
        """Launch a run, if it passes the check."""
        run = self._unsaved_run()
        if problems := launching.check(run).problems:
            raise UserError("\n".join(problems))
        return self.show(launching.launch(run), 201)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: int) -> Response:
        """Stop a waiting run now, and a running one at its next step."""
        launching.cancel(self.get_object())
        return self.show(self.get_object())

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def resume(self, request: Request, pk: int) -> Response:
        """Continue a failed or cancelled run from its last checkpoint."""
        launching.resume(self.get_object())
        return self.show(self.get_object())

    @extend_schema(request=None)
    @action(["post"], detail=True, url_path="stop-retraining")
    def stop_retraining(self, request: Request, pk: int) -> Response:
        """No longer repeat this run's task in its project as answers come in."""
        run = self.get_object()
        launching.stop_retraining(run.task, run.project)
        return self.show(self.get_object())

    def _unsaved_run(self) -> TrainingRun:
        form = LaunchForm(self.user, self.body(LaunchSerializer))
        project: Any = form.fields["project"]
        project.to_field_name = "slug"
        return valid(form).unsaved_run()
