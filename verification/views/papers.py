"""Attaching a cited paper's file."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotations.workbench.reviewing import return_to
from corpus.access import ProjectRequest, project_view
from corpus.fulltext.supplied import attach_paper_file
from corpus.models import Citation, Role
from jobs.errors import UserError


class PaperFileForm(forms.Form):
    file = forms.FileField(
        label="The paper",
        help_text="A PDF, JATS or a text file.",
        error_messages={"empty": "That file is empty. Download the paper again."},
    )


@project_view(Role.REVIEWER)
def attach_paper(request: ProjectRequest, citation_id: int) -> HttpResponse:
    citation = get_object_or_404(
        Citation, pk=citation_id, sentence__article__project=request.project
    )
    form = (
        PaperFileForm(request.POST, request.FILES) if request.method == "POST" else PaperFileForm()
    )
    if form.is_valid():
        upload = form.cleaned_data["file"]
        try:
            whole = attach_paper_file(citation, upload.name, upload.read())
        except UserError as error:
            form.add_error("file", str(error))
        else:
            # Its own title, by which a wrong file is noticed.
            messages.success(request, f"Attached “{whole.title or upload.name}”.")
            sentence = citation.sentence
            page = reverse("verification:article", args=[request.project.slug, sentence.article_id])
            return redirect(return_to(request) or f"{page}#sentence-{sentence.pk}")
    return render(request, "verification/attach_paper.html", {"citation": citation, "form": form})
