from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotations.items.searches import rated_claims
from corpus.access import ProjectRequest, project_view
from corpus.evidence import outside_services
from corpus.files.notes import reading_files
from corpus.files.options import EncodingField
from corpus.files.papers import read_papers
from corpus.files.problems import counted
from corpus.given_papers import GivenPapers, from_uploads
from corpus.limits import MAX_SENTENCE_CHARACTERS
from corpus.models import Article, Project, Role, Scope
from corpus.scopes import joined
from corpus.tasks import fetch_article
from corpus.versions import story_named
from jobs.errors import UserError
from jobs.models import Job
from verification.pipeline.checks import check_claim, start_check
from verification.pipeline.intake import take_in_later
from verification.views.about import PapersField
from verification.views.versions import StoryField, story_choices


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
        help_text="A Word file (.docx), a saved page, Markdown or plain text.",
        error_messages={"empty": "That file is empty. Save the article again, or paste its text."},
    )
    about = PapersField("The paper that it is about (optional)")
    confidential = forms.BooleanField(
        label="Confidential, as under embargo",
        required=False,
        help_text="Nothing about the story or its papers is sent to any outside service.",
    )
    replaces = StoryField(
        label="It is a new version of (optional)",
        required=False,
        help_text="Unchanged sentences keep their answers, rulings and notes.",
    )
    claim = forms.CharField(
        label="Or just one claim",
        required=False,
        max_length=MAX_SENTENCE_CHARACTERS,
        help_text="One sentence that stands on its own. Evidence is searched for it.",
    )
    claims = forms.ChoiceField(
        label="In an article, check", choices=Scope, required=False, widget=forms.RadioSelect
    )
    papers = forms.FileField(
        label="Abstracts of your own (optional)",
        required=False,
        help_text="A table, a PubMed export, RIS, BibTeX, CSL-JSON, PDF or JATS. Tried first.",
    )
    encoding = EncodingField()
    # So that it is cleaned before the files of papers are read.
    field_order = ["text", "file", "encoding", "claim"]

    @cached_property
    def notes(self) -> list[str]:
        return []

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with reading_files(self.cleaned_data.get("encoding", "")) as notes:
            yield
        self.notes.extend(notes.lines)

    def clean_claim(self) -> str:
        claim: str = self.cleaned_data["claim"]
        if claim and not any(map(str.isalnum, claim)):
            raise forms.ValidationError("This claim has no words. Type it as a sentence.")
        return claim

    def clean_papers(self) -> Any:
        upload = self.cleaned_data["papers"]
        try:
            with self._reading():
                return read_papers(upload.read(), upload.name) if upload else []
        except UserError as error:
            raise forms.ValidationError(str(error)) from error

    def clean_about(self) -> GivenPapers:
        try:
            with self._reading():
                return from_uploads(self.cleaned_data["about"])
        except UserError as error:
            raise forms.ValidationError(str(error)) from error

    def offer_stories(self, project: Project) -> None:
        chosen = str(self["replaces"].value() or "")
        unnamed = ("", "No other story, unless its address or title says so")
        self.fields["replaces"].widget.choices = [unnamed, *story_choices(project, also=chosen)]

    def clean(self) -> None:
        given = [name for name in ("text", "file", "claim") if self.cleaned_data.get(name)]
        if not given and not self.errors:
            raise forms.ValidationError(
                "Paste an article or its address, choose a file, or type a claim."
            )
        if len(given) > 1:
            both = " and ".join(name if name == "text" else f"a {name}" for name in given[:2])
            raise forms.ValidationError(f"You gave both {both}. Give one at a time.")
        if given == ["claim"] and self.cleaned_data.get("about"):
            raise forms.ValidationError(
                "To check one claim against a paper, give the claim as the article’s text."
            )
        if given == ["claim"] and self.cleaned_data.get("replaces"):
            raise forms.ValidationError("A new version is an article. Give its text or its file.")

    def start(self, project: Project, user: User) -> Article | Job:
        text, upload, papers = (self.cleaned_data[name] for name in ("text", "file", "papers"))
        is_confidential = self.cleaned_data["confidential"]
        if claim := self.cleaned_data["claim"]:
            return check_claim(project, user, claim, papers, is_confidential=is_confidential)
        content, name = (upload.read(), upload.name) if upload else (text, "")
        chosen = {
            each: self.cleaned_data[each] for each in ("papers", "claims", "about", "replaces")
        }
        if chosen["replaces"]:
            # A worker would refuse it too, but only after fetching the page.
            story_named(project, chosen["replaces"])
        with self._reading():
            return start_check(
                project, user, content, name=name, is_confidential=is_confidential, **chosen
            )


@project_view(Role.REVIEWER)
def check(request: ProjectRequest) -> HttpResponse:
    usual = request.project.claims
    # Whoever checks a story's links by hand wants the rest of it checked too.
    offered = usual if usual == Scope.UNCITED else joined(usual, Scope.STORY)
    form = CheckForm(initial={"claims": offered, "replaces": request.GET.get("replaces")})
    if request.method == "POST":
        form = CheckForm(request.POST, request.FILES)
    if form.is_valid():
        try:
            started = form.start(request.project, request.user)
        except UserError as error:
            form.add_error("file" if form.cleaned_data["file"] else "text", str(error))
        else:
            for note in form.notes:
                messages.warning(request, note)
            if isinstance(started, Article):
                _tell_of_rated_claims(request, started)
            route = "fetching" if isinstance(started, Job) else "article"
            onward = redirect(f"verification:{route}", request.project.slug, started.pk)
            if "X-Keeps-Files" in request.headers:
                # The page's script would follow a redirect unseen, and use up the messages.
                onward.status_code = 201
            return onward
    form.offer_stories(request.project)
    context = {"form": form, "outside_services": outside_services(request.project)}
    return render(request, "verification/check.html", context)


@project_view(Role.REVIEWER)
def fetching(request: ProjectRequest, job_id: int) -> HttpResponse:
    kinds = [fetch_article.name, take_in_later.name]
    job = get_object_or_404(
        Job, pk=job_id, kind__in=kinds, arguments__project_id=request.project.pk
    )
    if job.state == Job.State.SUCCEEDED and job.result:
        for article in request.project.articles.filter(pk=job.result["article_id"]):
            _tell_of_rated_claims(request, article)
        return redirect("verification:article", request.project.slug, job.result["article_id"])
    return render(request, "verification/fetching.html", {"job": job})


def _tell_of_rated_claims(request: ProjectRequest, article: Article) -> None:
    if count := rated_claims(article).count():
        messages.warning(
            request,
            f"This was checked before, and people have rated or decided {counted(count, 'claim')} "
            "on the evidence found then. For newer evidence, choose “Search again” on the card.",
        )
