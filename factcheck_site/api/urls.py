from django.contrib.auth.decorators import login_required
from django.urls import path, re_path
from rest_framework.routers import SimpleRouter

from factcheck_site.api import (
    agreement,
    articles,
    checks,
    claims,
    domains,
    exports,
    feeds,
    imports,
    items,
    jobs,
    papers,
    projects,
    queue,
    recipes,
    reference,
    runs,
    team,
    versions,
)

IN_A_PROJECT = {
    "members": team.Members,
    "invitations": team.Invitations,
    "checks": checks.Checks,
    "articles": articles.Articles,
    "sentences": articles.Sentences,
    "citations": articles.Citations,
    "papers": papers.Papers,
    "feeds": feeds.Feeds,
    "imports": imports.Imports,
    "queue": queue.Queue,
    "tasks": queue.Tasks,
    "items": items.Items,
    "qualifications": agreement.Qualifications,
    "claims": claims.Claims,
    "jobs": jobs.Jobs,
}
ACROSS_PROJECTS = {
    "research-domains": domains.ResearchDomains,
    "recipes": recipes.Recipes,
    "datasets": recipes.Datasets,
    "training-runs": runs.TrainingRuns,
    "model-versions": versions.ModelVersions,
}

router = SimpleRouter(use_regex_path=False)
router.register("projects", projects.Projects, "projects")
for name, endpoint in IN_A_PROJECT.items():
    router.register(f"projects/<slug:slug>/{name}", endpoint, name)
for name, shared_endpoint in ACROSS_PROJECTS.items():
    router.register(name, shared_endpoint, name)

# What a project has only one of.
SINGLE = {
    "settings": projects.Settings.as_view({"get": "retrieve", "patch": "partial_update"}),
    "agreement": agreement.Agreement.as_view({"get": "retrieve", "post": "recount"}),
    "export": exports.Export.as_view({"get": "retrieve"}),
    "export/download": exports.Export.as_view({"get": "download"}),
    "report": claims.Report.as_view({"get": "retrieve"}),
    "report/download": claims.Report.as_view({"get": "download"}),
}

app_name = "api"
urlpatterns = [
    path("", login_required(reference.Browser.as_view()), name="browser"),
    path("schema/", reference.Schema.as_view(), name="schema"),
    path("me/", projects.Me.as_view({"get": "retrieve"}), name="me"),
    *router.urls,
    *(
        path(f"projects/<slug:slug>/{tail}/", view, name=tail.replace("/", "-"))
        for tail, view in SINGLE.items()
    ),
    re_path("", reference.unknown_path, name="unknown"),
]
