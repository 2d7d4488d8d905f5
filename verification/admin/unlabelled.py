from functools import partial
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from corpus.access import is_admin, projects_managed_by
from corpus.evidence import outside_services
from corpus.models import Project
from corpus.staleness import MergingForm
from jobs.errors import UserError
from verification.admin.base import Actions, ProjectAdminsAdmin
from verification.models.unlabelled import UnlabelledSet
from verification.training.unlabelled import contents, launching


class KeywordsForm(MergingForm):
    class Meta:
        model = UnlabelledSet
        fields = ["keywords"]
        widgets = {"keywords": forms.Textarea({"rows": 4, "cols": 90})}


@admin.register(UnlabelledSet)
class UnlabelledSetAdmin(ProjectAdminsAdmin[UnlabelledSet]):
    list_display = ["__str__", "keywords"]
    list_select_related = ["project"]

    def get_queryset(self, request: Any) -> QuerySet[UnlabelledSet]:
        return UnlabelledSet.objects.filter(project__in=projects_managed_by(request.user))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return is_admin(request.user)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def add_view(self, request: Any, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            return super().add_view(request)
        projects = projects_managed_by(request.user)
        chosen = request.POST.get("project")
        if project := next((each for each in projects if str(each.pk) == chosen), None):
            return redirect(
                "admin:verification_unlabelledset_change", launching.prepare(project).pk
            )
        return self.page(
            request, "unlabelled_projects", "Build an unlabelled set", projects=projects
        )

    def change_view(
        self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        unlabelled = self.row(request, object_id)
        project = unlabelled.project
        if request.method == "POST":
            actions: Actions = {
                "build": partial(_build, project, KeywordsForm(request.POST, instance=unlabelled)),
                "cancel": partial(launching.cancel, project),
                "clear": partial(launching.clear, project),
            }
            return self.act(request, actions)
        return self.page(
            request,
            "unlabelled",
            str(unlabelled),
            project=project,
            form=KeywordsForm(instance=unlabelled),
            job=launching.last_build(project),
            steps=contents.steps(project),
            examples=contents.examples(project),
            services=outside_services(project),
            translators=[settings.TO_GERMAN_MODEL, settings.TO_ENGLISH_MODEL],
        )


def _build(project: Project, form: KeywordsForm) -> None:
    if not form.is_valid():
        raise UserError(f"The keywords cannot be used. {form.errors['keywords'][0]}")
    launching.launch(project, form.cleaned_data.get("keywords"))
