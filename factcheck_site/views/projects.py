from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from corpus.access import ProjectRequest, check_may_create_projects, project_view, projects_for
from corpus.models import Role
from corpus.projects import MAX_NAME_LENGTH, NEW_PROJECT_SCOPE, create_project
from factcheck_site.demo import open_demo
from jobs.errors import UserError


class ProjectForm(forms.Form):
    name = forms.CharField(
        max_length=MAX_NAME_LENGTH,
        help_text="A desk, a beat or a study. Each project has its own team and models.",
        widget=forms.TextInput({"autofocus": True}),
    )


def home(request: ProjectRequest) -> HttpResponse:
    projects = projects_for(request.user)
    context = {"projects": projects, "has_demo": any(project.is_demo for project in projects)}
    return render(request, "site/home.html", context)


@project_view(Role.ANNOTATOR)
def project_home(request: ProjectRequest) -> HttpResponse:
    if not request.role.includes(Role.REVIEWER):
        return redirect("workbench:annotate", request.project.slug)
    route = "articles" if request.project.articles.exists() else "check"
    return redirect(f"verification:{route}", request.project.slug)


def new_project(request: ProjectRequest) -> HttpResponse:
    check_may_create_projects(request.user)
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        try:
            name = form.cleaned_data["name"]
            return redirect(create_project(name, request.user, claims=NEW_PROJECT_SCOPE))
        except UserError as error:
            form.add_error("name", str(error))
    return render(request, "site/new_project.html", {"form": form})


@require_POST
def demo(request: ProjectRequest) -> HttpResponse:
    check_may_create_projects(request.user)
    article = open_demo(request.user)
    return redirect("verification:article", article.project.slug, article.pk)
