from functools import partial
from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import AdminForm
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from annotations.models import Item
from annotations.quality.charts import Chart, line_chart
from corpus.access import is_admin, projects_managed_by
from jobs.admin import KeepsUnfinishedWork
from ml.datasets import DATASETS
from ml.evaluation import HEADLINES
from verification import tasks
from verification.admin import curves
from verification.admin.base import Actions, ProjectAdminsAdmin
from verification.admin.launch_form import LaunchForm
from verification.models import TrainingRun
from verification.registry.dataset_files import is_fetched
from verification.templatetags.figures import figure_name
from verification.training import launching
from verification.training.data import ANSWERED
from verification.training.examples import RULED


@admin.register(TrainingRun)
class TrainingRunAdmin(ProjectAdminsAdmin[TrainingRun], KeepsUnfinishedWork):
    job_state = "job__state"
    list_display = ["__str__", "task", "project", "dataset", "state", "version", "created_at"]
    list_filter = ["task"]
    list_select_related = ["project", "job", "version"]

    def get_queryset(self, request: Any) -> QuerySet[TrainingRun]:
        return launching.runs_for(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return is_admin(request.user)

    def has_delete_permission(self, request: HttpRequest, obj: TrainingRun | None = None) -> bool:
        return is_admin(request.user)

    def state(self, run: TrainingRun) -> str:
        if run.job is None:
            return "Succeeded" if run.version else "Begun on the command line"
        return (
            "Waiting: no worker is running" if run.job.lacks_worker else run.job.get_state_display()
        )

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.curves_view)
        return [path("curves/", view, name="verification_trainingrun_curves"), *super().get_urls()]

    def curves_view(self, request: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        projects, chosen = projects_managed_by(request.user), request.GET.get("project", "")
        project = projects.first()
        if chosen:
            project = get_object_or_404(projects, pk=chosen if chosen.isdecimal() else None)
        if project and request.method == "POST":
            measure = partial(tasks.measure_curve.enqueue, project_id=project.pk)
            return self.act(request, {task: partial(measure, task=task) for task in curves.SERIES})
        return self.page(
            request,
            "curves",
            f"Learning curves of {project}" if project else "Learning curves",
            project=project,
            projects=projects,
            sections=curves.sections(project) if project else [],
        )

    def add_view(self, request: Any, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            return super().add_view(request)
        if (name := request.POST.get("fetch")) in DATASETS:
            return self.act(request, {"fetch": partial(tasks.fetch_dataset.enqueue, name=name)})
        form, readiness = LaunchForm(request.user, request.POST or None), None
        if chosen := request.GET.get("project"):
            form.initial["project"] = chosen
        if form.is_valid():
            run = form.unsaved_run()
            readiness = launching.check(run)
            if "launch" in request.POST and not readiness.problems:
                return redirect("admin:verification_trainingrun_change", launching.launch(run).pk)
        return self.page(
            request,
            "launch",
            "Launch a training run",
            form=AdminForm(form, form.FIELDSETS, {}),  # type: ignore[arg-type]
            readiness=readiness,
            **_available_data(request),
        )

    def change_view(
        self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        run = self.row(request, object_id)
        if request.method == "POST":
            actions: Actions = {
                "cancel": partial(launching.cancel, run),
                "resume": partial(launching.resume, run),
                "stop_retraining": partial(launching.stop_retraining, run.task, run.project),
            }
            return self.act(request, actions)
        return self.page(
            request, "run", str(run), run=run, state=self.state(run), charts=_learning_curves(run)
        )


def _available_data(request: HttpRequest) -> dict[str, Any]:
    kinds = {
        "spans": Q(items__kind=Item.Kind.SPANS, items__citation__isnull=False),
        "detections": Q(items__kind=Item.Kind.SPANS, items__citation__isnull=True),
        "rating": Q(items__kind=Item.Kind.RATING),
    }
    answered = Q(items__in=Item.objects.filter(ANSWERED).values("pk"))
    counts = {name: Count("items", filter=kind & answered) for name, kind in kinds.items()}
    ruled = Item.objects.filter(RULED).values("pk")
    counts["rulings"] = Count("items", filter=Q(items__in=ruled))
    datasets = [
        (one, name, is_fetched(name), tasks.fetch_dataset.latest(name=name))
        for name, one in DATASETS.items()
    ]
    return {
        "projects": projects_managed_by(request.user).annotate(**counts),
        "datasets": datasets,
        "is_fetching": any(job and not job.is_finished for *_, job in datasets),
    }


def _learning_curves(run: TrainingRun) -> list[Chart]:
    points = [point for point in run.curve if None not in point.values()]
    if not points:
        return []
    epochs = [str(point["epoch"]) for point in points]
    titles = {"dev": f"Dev {figure_name(HEADLINES[run.task])}", "loss": "Training loss"}
    return [
        line_chart(title, "Epoch", epochs, {title: [max(p[key], 0) for p in points]}, style=".2f")
        for key, title in titles.items()
    ]
