from django.contrib.auth.decorators import login_required
from django.urls import path, re_path
from rest_framework.routers import SimpleRouter

from factcheck_site.api import (
    agreement,
    articles,
    checks,
    claims,
    confidence,
    domains,
    evidence,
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
    unlabelled,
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
    "documents": evidence.Documents,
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
    "credible-sources": evidence.CredibleSources,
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
    "evidence-sources": evidence.Sources.as_view({"get": "retrieve", "put": "update"}),
    "unlabelled-set": unlabelled.Unlabelled.as_view(
        {"get": "retrieve", "post": "build", "delete": "destroy"}
    ),
    "unlabelled-set/cancel": unlabelled.Unlabelled.as_view({"post": "cancel"}),
    "export": exports.Export.as_view({"get": "retrieve"}),
    "export/download": exports.Export.as_view({"get": "download"}),
    "report": claims.Reports.as_view({"get": "retrieve"}),
    "report/confidence": confidence.Confidence.as_view({"get": "retrieve"}),
    "report/download": claims.Reports.as_view({"get": "download"}),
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
