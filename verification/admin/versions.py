from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from corpus.access import ProjectRequest, projects_managed_by
from corpus.models import Project
from ml.evaluation import HEADLINES
from verification import tasks
from verification.admin.base import Actions, ProjectAdminsAdmin
from verification.models import ModelVersion, Task
from verification.registry import versions
from verification.templatetags.figures import figure_name
from verification.training.launching import REPEATING_RUNS

SITE = "site"


@admin.register(ModelVersion)
class ModelVersionAdmin(ProjectAdminsAdmin[ModelVersion]):
    change_list_template = "admin/verification/versions.html"
    list_display = ["__str__", "task", "project", "dev_score", "created_at"]
    list_filter = ["task"]
    list_select_related = ["project"]
    actions = None

    def get_queryset(self, request: Any) -> QuerySet[ModelVersion]:
        return versions.versions_for(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: ModelVersion | None = None) -> bool:
        return request.user.is_superuser and not (obj and obj.is_starter)

    def dev_score(self, version: ModelVersion) -> str:
        name = HEADLINES[version.task]
        value = version.card["dev_metrics"].get(name)
        return "" if value is None else f"{figure_name(name)} {value:.3f}"

    def changelist_view(self, request: Any, extra_context: Any = None) -> HttpResponse:
        if (task := request.POST.get("roll_back")) in Task.values:
            project = _scope(request, request.POST.get("scope", ""))
            return self.act(request, {"roll_back": lambda: _roll_back(request, task, project)})
        in_use = [
            (
                key,
                label,
                [
                    (versions.active_version(task, project), versions.can_roll_back(task, project))
                    for task in Task
                ],
            )
            for key, label, project in _scopes(request)
        ]
        context = {"in_use": in_use, "tasks": Task.labels, "title": "Model versions"}
        # Django would take it for a filter.
        request.GET = request.GET.copy()
        context["came_from"] = request.GET.pop("from", [""])[-1]
        return super().changelist_view(request, context)

    def change_view(
        self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        version, scopes = self.row(request, object_id), _scopes(request)
        scope = request.GET.get("scope") or str(version.project_id or scopes[0][0])
        project = _scope(request, scope)
        call = {"version_id": version.pk, "project_id": project.pk if project else None}

        def activate() -> str:
            sure, seen = "sure" in request.POST, request.POST.get("seen")
            was_active = version == versions.active_version(version.task, project)
            versions.activate(version, project, request.user, confirmed=sure, replacing=seen)
            if project and was_active:
                return f"{project} keeps {version}, even if the site's default changes."
            where = versions.in_scope(project)
            return f"{version} is active {where}. Open items are getting new suggestions."

        if request.method == "POST":
            actions: Actions = {
                "activate": activate,
                "compare": lambda: tasks.compare.enqueue(**call),
                "roll_back": lambda: _roll_back(request, version.task, project),
            }
            return self.act(request, actions)
        active = versions.active_version(version.task, project)
        if version == active:
            comparison = version.comparisons.filter(project=project).order_by("pk").last()
        else:
            comparison = versions.comparison_with_active(version, project)
        return self.page(
            request,
            "version",
            str(version),
            version=version,
            scope=scope,
            scopes=scopes,
            scope_project=project,
            active=active,
            can_roll_back=versions.can_roll_back(version.task, project),
            comparison=comparison,
            job=tasks.compare.latest(**call),
        )


def _scopes(request: ProjectRequest) -> list[tuple[str, str, Project | None]]:
    """Where this admin may activate a model."""
    site = [(SITE, "The site's default", None)] if request.user.is_superuser else []
    return [*site, *((str(one.pk), one.name, one) for one in projects_managed_by(request.user))]


def _scope(request: ProjectRequest, key: str) -> Project | None:
    if key == SITE and request.user.is_superuser:
        return None
    return get_object_or_404(projects_managed_by(request.user), pk=key if key.isdecimal() else None)


def _roll_back(request: HttpRequest, task: str, project: Project | None) -> str:
    before = versions.active_version(task, project)
    active = versions.roll_back(task, project, undoing=request.POST.get("seen"))
    said = f"Rolled back to {active}."
    if project and active == before:
        said = f"{project} follows the site's default again, which is {active}."
    if run := REPEATING_RUNS.filter(task=task, project=project).first():
        said += f" Run {run.pk} still repeats, and may activate another. Stop that on its page."
    return said
