"""Checking the whole of a story, and saying which paper one of its sentences reports."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotations.items import story
from corpus.access import ProjectRequest, project_view
from corpus.models import Role, Scope, Sentence
from corpus.scopes import widen
from corpus.story import known_papers
from jobs.errors import UserError


class PlacingForm(forms.Form):
    # Of any citation of the paper, or 0 for no paper.
    citation = forms.IntegerField()
    seen = forms.IntegerField(required=False)


@require_POST
@project_view(Role.REVIEWER)
def check_story(request: ProjectRequest, article_id: int) -> HttpResponse:
    widen(get_object_or_404(request.project.articles, pk=article_id), Scope.STORY)
    return redirect("verification:article", request.project.slug, article_id)


@project_view(Role.REVIEWER)
def place_sentence(request: ProjectRequest, sentence_id: int) -> HttpResponse:
    sentence = get_object_or_404(Sentence, pk=sentence_id, article__project=request.project)
    page = reverse("verification:article", args=[request.project.slug, sentence.article_id])
    back = f"{page}#sentence-{sentence.pk}"
    if request.method == "POST":
        try:
            _place(request, sentence)
        except UserError as error:
            messages.error(request, str(error))
        else:
            return redirect(back)
    current = story.story_citation(sentence)
    papers = known_papers(sentence.article)
    context = {
        "sentence": sentence,
        "current": current,
        "papers": [(paper, current and paper.is_that_of(current)) for paper in papers],
        "back": back,
    }
    return render(request, "verification/placing.html", context)


def _place(request: ProjectRequest, sentence: Sentence) -> None:
    form = PlacingForm(request.POST)
    if not form.is_valid():
        raise UserError("Choose one of the story's papers, or none of them.")
    chosen, seen = form.cleaned_data["citation"], form.cleaned_data["seen"]
    story.place_sentence(sentence, chosen or None, request.user, seen=seen)
