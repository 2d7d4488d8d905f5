from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from corpus.access import ProjectRequest, project_view
from corpus.articles import declare_version
from corpus.models import Article, Project, Role
from corpus.versions import story_named
from jobs.errors import UserError

STORIES_OFFERED = 50


class StoryField(forms.IntegerField):
    """An article's id. The page offers the latest stories, and a script may name any."""

    widget = forms.Select

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {}


def story_choices(project: Project, *, before: Article | None = None, also: str = "") -> list[Any]:
    """`also` is the id of one to offer however old it is."""
    current = project.articles.filter(replaced_by=None).order_by("-pk")
    latest = (current.filter(pk__lt=before.pk) if before else current)[:STORIES_OFFERED]
    named = project.articles.filter(pk=also) if also.isdecimal() and len(also) < 19 else []
    return [
        (it.pk, f"{Truncator(it).chars(70)} · {it.created_at.day} {it.created_at:%b %Y}")
        for it in dict.fromkeys([*named, *latest])
    ]


class VersionForm(forms.Form):
    replaces = StoryField(help_text="The id of the story's newest version so far.")


@require_POST
@project_view(Role.REVIEWER)
def declare(request: ProjectRequest, article_id: int) -> HttpResponse:
    article = get_object_or_404(request.project.articles, pk=article_id)
    form = VersionForm(request.POST)
    try:
        if not form.is_valid():
            raise UserError("Choose the story that this is a new version of.")
        declare_version(article, story_named(request.project, form.cleaned_data["replaces"]))
    except UserError as error:
        messages.error(request, str(error))
    return redirect("verification:article", request.project.slug, article_id)
