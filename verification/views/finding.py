from dataclasses import asdict

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotations.workbench.reviewing import return_to
from corpus import limits
from corpus.access import ProjectRequest, project_view
from corpus.files.shapes import LARGEST_INTEGER
from corpus.matching.choosing import choose_paper
from corpus.matching.finding import LONGEST_FIELD, Query, find_candidates, query_for
from corpus.models import Citation, Role
from jobs.errors import UserError


class QueryForm(forms.Form):
    words = forms.CharField(required=False, max_length=LONGEST_FIELD)
    author = forms.CharField(required=False, max_length=LONGEST_FIELD)
    journal = forms.CharField(required=False, max_length=LONGEST_FIELD)
    year = forms.IntegerField(required=False, min_value=1500, max_value=2999)


class ChoiceForm(forms.Form):
    paper = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_INTEGER)
    url = forms.CharField(required=False, max_length=limits.MAX_URL_CHARACTERS)


@project_view(Role.REVIEWER)
def find_paper(request: ProjectRequest, citation_id: int) -> HttpResponse:
    citation = get_object_or_404(
        Citation, pk=citation_id, sentence__article__project=request.project
    )
    page = reverse(
        "verification:article", args=[request.project.slug, citation.sentence.article_id]
    )
    back = return_to(request) or f"{page}#sentence-{citation.sentence_id}"
    try:
        if request.method != "POST":
            return _show_candidates(request, citation, back)
        choice = ChoiceForm(request.POST)
        given = choice.cleaned_data if choice.is_valid() else {}
        choose_paper(citation, request.user, **given, seen=request.POST.get("seen"))
    except UserError as error:
        messages.error(request, str(error))
        if citation.takes_chosen_paper:
            return redirect(request.get_full_path())
    return redirect(back)


def _show_candidates(request: ProjectRequest, citation: Citation, back: str) -> HttpResponse:
    form = QueryForm(request.GET if "words" in request.GET else asdict(query_for(citation)))
    found = find_candidates(citation, Query(**form.cleaned_data)) if form.is_valid() else None
    context = {"citation": citation, "form": form, "found": found, "back": back}
    return render(request, "verification/find_paper.html", context)
