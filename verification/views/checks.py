from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from corpus.access import ProjectRequest, project_view
from corpus.files.papers import read_papers
from corpus.models import Article, Project, Role
from corpus.tasks import fetch_article
from jobs.errors import UserError
from jobs.models import Job
from verification.checks import start_check


class CheckForm(forms.Form):
    text = forms.CharField(
        label="Address, HTML or text",
        required=False,
        help_text="Text copied from a web page or a document keeps its links when you paste it.",
        widget=forms.Textarea({"rows": 7, "autofocus": True, "data-keeps-links": True}),
    )
    file = forms.FileField(
        label="Or a file",
        required=False,
        help_text="A saved page, Markdown or plain text.",
        error_messages={"empty": "That file is empty. Save the article again, or paste its text."},
    )
    papers = forms.FileField(
        label="Abstracts of your own (optional)",
        required=False,
        help_text="CSV, JSON lines or PubMed XML, for papers that no service has.",
    )

    def clean_papers(self) -> Any:
        upload = self.cleaned_data["papers"]
        try:
            return read_papers(upload.read(), upload.name) if upload else []
        except UserError as error:
            raise forms.ValidationError(str(error)) from error

    def clean(self) -> None:
        given = [name for name in ("text", "file") if self.cleaned_data.get(name)]
        if not given and not self.errors:
            raise forms.ValidationError("Paste an article or its address, or choose a file.")
        if len(given) == 2:
            raise forms.ValidationError("You gave both text and a file. Give one at a time.")

    def start(self, project: Project, user: User) -> Article | Job:
        text, upload, papers = (self.cleaned_data[name] for name in ("text", "file", "papers"))
        content, name = (upload.read(), upload.name) if upload else (text, "")
        return start_check(project, user, content, name=name, papers=papers)


@project_view(Role.REVIEWER)
def check(request: ProjectRequest) -> HttpResponse:
    form = CheckForm(request.POST, request.FILES) if request.method == "POST" else CheckForm()
    if form.is_valid():
        try:
            started = form.start(request.project, request.user)
        except UserError as error:
            form.add_error("file" if form.cleaned_data["file"] else "text", str(error))
        else:
            route = "fetching" if isinstance(started, Job) else "article"
            return redirect(f"verification:{route}", request.project.slug, started.pk)
    return render(request, "verification/check.html", {"form": form})


@project_view(Role.REVIEWER)
def fetching(request: ProjectRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(
        Job, pk=job_id, kind=fetch_article.name, arguments__project_id=request.project.pk
    )
    if job.state == Job.State.SUCCEEDED and job.result:
        return redirect("verification:article", request.project.slug, job.result["article_id"])
    return render(request, "verification/fetching.html", {"job": job})
