from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from corpus.access import project_for
from corpus.models import Project, Role
from factcheck_site.api.base import AdminEndpoint
from factcheck_site.api.fields import Serializer, shaped
from factcheck_site.api.jobs import JobSerializer
from verification import tasks
from verification.models import Comparison, ModelVersion, Task
from verification.registry import versions

MUST_BE_ACTIVE = "A version's id. If it is no longer the active one, this is refused as `stale`."


class ScopeSerializer(Serializer):
    project = serializers.SlugField(
        default=None, allow_null=True, help_text="A slug. None means the site, for its admin."
    )


class ActivateSerializer(ScopeSerializer):
    confirmed = serializers.BooleanField(default=False, help_text="Even if it did worse.")
    replacing = serializers.IntegerField(default=None, help_text=MUST_BE_ACTIVE)


class RollBackSerializer(ScopeSerializer):
    task = serializers.ChoiceField(Task.choices)
    undoing = serializers.IntegerField(default=None, help_text=MUST_BE_ACTIVE)


class TrainedForSerializer(Serializer):
    task = serializers.ChoiceField(Task.choices, required=False)
    project = serializers.SlugField(source="project__slug", required=False)


class ModelVersionSerializer(serializers.ModelSerializer[ModelVersion]):
    name = serializers.CharField(source="__str__", help_text="As verdicts and reports cite it.")
    project = serializers.CharField(source="project.slug", allow_null=True)
    card = shaped(dict[str, Any], help_text="Its recipe, seed, data digest and dev scores.")

    class Meta:
        model = ModelVersion
        fields = ["id", "name", "task", "is_starter", "project", "card", "created_at"]


class InUseSerializer(Serializer):
    version = ModelVersionSerializer()
    can_roll_back = serializers.BooleanField()


class ActiveSerializer(Serializer):
    active = serializers.DictField(child=InUseSerializer(), help_text="By task.")


class ComparisonSerializer(serializers.ModelSerializer[Comparison]):
    figures = shaped(dict[str, Any], help_text="`a` is the baseline, and `b` the version.")
    differences = shaped(list[dict[str, Any]])
    verdicts = shaped(
        dict[str, Any],
        allow_null=True,
        help_text="The final verdicts with each in use: the share that are `right`, the share of "
        "`false_passes`, the two `judges`, and the `differences`.",
    )
    is_better = serializers.BooleanField(help_text="An automatic run would activate it.")
    reason = serializers.CharField(help_text="Why, or why not.")
    is_worse = serializers.BooleanField()

    class Meta:
        model = Comparison
        fields = [
            *("version", "baseline", "data", "is_better", "is_worse", "reason"),
            *("figures", "differences", "verdicts", "created_at"),
        ]


class ComparingSerializer(Serializer):
    comparison = ComparisonSerializer(allow_null=True)
    job = JobSerializer(allow_null=True)


class ModelVersions(mixins.RetrieveModelMixin, AdminEndpoint):
    """A trained model, or a starter."""

    costly = ["compare"]
    serializer_class = ModelVersionSerializer

    def get_queryset(self) -> QuerySet[ModelVersion]:
        return versions.versions_for(self.user).select_related("project")

    @extend_schema(parameters=[TrainedForSerializer])
    def list(self, request: Request) -> Response:
        """The starters, the site's models, and those of the projects that the caller manages."""
        return self.show_page(self.get_queryset().filter(**self.query(TrainedForSerializer)))

    @extend_schema(parameters=[ScopeSerializer])
    @action(detail=False, serializer_class=ActiveSerializer)
    def active(self, request: Request) -> Response:
        """The models in use."""
        return self._in_use(self._scope(self.query(ScopeSerializer)))

    @extend_schema(parameters=[ScopeSerializer])
    @action(detail=True, serializer_class=ComparingSerializer)
    def comparison(self, request: Request, pk: int) -> Response:
        """The latest comparison of this version with the active one, and the job that makes it."""
        version, project = self.get_object(), self._scope(self.query(ScopeSerializer))
        job = tasks.compare.latest(version_id=pk, project_id=project and project.pk)
        found = versions.comparison_with_active(version, project)
        return self.show({"comparison": found, "job": job})

    @extend_schema(request=ScopeSerializer, responses={202: ComparingSerializer})
    @comparison.mapping.post
    def compare(self, request: Request, pk: int) -> Response:
        """Measure this version and the active one on the same held-out items."""
        version, project = self.get_object(), self._scope(self.body(ScopeSerializer))
        job = tasks.compare.enqueue(version_id=version.pk, project_id=project and project.pk)
        return self.show({"comparison": None, "job": job}, 202)

    @extend_schema(request=ActivateSerializer)
    @action(["post"], detail=True, serializer_class=ActiveSerializer)
    def activate(self, request: Request, pk: int) -> Response:
        """Put this version to use. One that did worse gives 409, until that is `confirmed`.

        A project that only inherits it keeps it from then on, whatever the site's default becomes.
        """
        version, given = self.get_object(), self.body(ActivateSerializer)
        project = self._scope(given)
        versions.activate(
            version, project, self.user, confirmed=given["confirmed"], replacing=given["replacing"]
        )
        return self._in_use(project)

    @extend_schema(request=RollBackSerializer)
    @action(["post"], detail=False, url_path="roll-back", serializer_class=ActiveSerializer)
    def roll_back(self, request: Request) -> Response:
        """Undo the latest activation for a task."""
        given = self.body(RollBackSerializer)
        project = self._scope(given)
        versions.roll_back(given["task"], project, undoing=given["undoing"])
        return self._in_use(project)

    def _scope(self, given: dict[str, Any]) -> Project | None:
        if given["project"]:
            return project_for(self.user, given["project"], Role.ADMIN)[0]
        if not self.user.is_superuser:
            raise PermissionDenied("The site's default is for the site's admin. Name a “project”.")
        return None

    def _in_use(self, project: Project | None) -> Response:
        active = {
            task: {
                "version": versions.active_version(task, project),
                "can_roll_back": versions.can_roll_back(task, project),
            }
            for task in Task.values
        }
        return self.show({"active": active})
