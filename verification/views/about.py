"""The papers that a story is about, and whether its check is confidential."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST

from corpus.about import drop_about
from corpus.access import ProjectRequest, project_view
from corpus.files.notes import reading_files
from corpus.given_papers import GivenPapers, attach, from_uploads
from corpus.models import Role
from jobs.errors import UserError
from verification.pipeline.checks import end_confidentiality


class PapersInput(forms.Textarea):
    """A choice of files above a box for text. Both have the field's name."""

    needs_multipart_form = True

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[Any]:
        if not isinstance(data, QueryDict):
            # The API has gathered them already.
            return list(data.get(name, ()))
        return [*(files.getlist(name) if files else ()), *data.getlist(name)]

    def format_value(self, value: Any) -> str:
        return "\n".join(each for each in value or () if isinstance(each, str))

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chooser = forms.FileInput().render(name, None, attrs | {"multiple": True}, renderer)
        own = {
            "id": f"{attrs['id']}_text",
            "rows": 2,
            "aria-label": "Or the paper’s DOI, address or text",
            "placeholder": "Or paste its DOI, its address or its text",
        }
        return format_html("{}{}", chooser, super().render(name, value, attrs | own, renderer))


class PapersField(forms.Field):
    widget = PapersInput

    def __init__(self, label: str) -> None:
        help_text = "One or more, as PDF, JATS or plain text. It need not be published yet."
        super().__init__(label=label, required=False, help_text=help_text)


class AboutForm(forms.Form):
    about = PapersField("The paper")

    def clean_about(self) -> GivenPapers:
        try:
            given = from_uploads(self.cleaned_data["about"])
        except UserError as error:
            raise forms.ValidationError(str(error)) from error
        if not given:
            raise forms.ValidationError("Choose a file, or paste a DOI, an address or a text.")
        return given


@project_view(Role.REVIEWER)
def add_about(request: ProjectRequest, article_id: int) -> HttpResponse:
    article = get_object_or_404(request.project.articles, pk=article_id)
    form = AboutForm(request.POST, request.FILES) if request.method == "POST" else AboutForm()
    with reading_files("") as notes:
        is_valid = form.is_valid()
    if is_valid:
        try:
            attach(article, form.cleaned_data["about"])
        except UserError as error:
            form.add_error("about", str(error))
        else:
            for note in notes.lines:
                messages.warning(request, note)
            return redirect("verification:article", request.project.slug, article_id)
    return render(request, "verification/add_about.html", {"article": article, "form": form})


@require_POST
@project_view(Role.REVIEWER)
def remove_about(request: ProjectRequest, article_id: int, about_id: int) -> HttpResponse:
    article = get_object_or_404(request.project.articles, pk=article_id)
    drop_about(article, about_id)
    return redirect("verification:article", request.project.slug, article_id)


@require_POST
@project_view(Role.REVIEWER)
def make_public(request: ProjectRequest, article_id: int) -> HttpResponse:
    end_confidentiality(get_object_or_404(request.project.articles, pk=article_id))
    return redirect("verification:article", request.project.slug, article_id)
