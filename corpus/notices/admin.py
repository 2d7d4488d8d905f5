from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from corpus.files import limits
from corpus.models import NoticeFile
from corpus.notices.retraction_watch import receive
from jobs.errors import UserError


class NoticeFileForm(forms.ModelForm[NoticeFile]):
    file = forms.FileField(
        help_text="retraction_watch.csv, from gitlab.com/crossref/retraction-watch-data. Its "
        "notices hold for every project, and for papers that arrive later."
    )

    def clean_file(self) -> Any:
        file = self.cleaned_data["file"]
        try:
            limits.check_size(file.size, file.name)
        except UserError as error:
            raise forms.ValidationError(str(error)) from error
        return file


@admin.register(NoticeFile)
class NoticeFileAdmin(admin.ModelAdmin[NoticeFile]):
    """Deleting a file takes it off this list. Its notices stay."""

    form = NoticeFileForm
    list_display = ["name", "created_at", "outcome"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[NoticeFile]:
        return super().get_queryset(request).defer("content").select_related("job")

    def get_fields(self, request: HttpRequest, obj: NoticeFile | None = None) -> Any:
        return ["name", "created_at", "outcome", "skipped"] if obj else ["file"]

    def has_change_permission(self, request: HttpRequest, obj: NoticeFile | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: NoticeFile, form: Any, change: bool) -> None:
        receive(obj, form.cleaned_data["file"])

    def outcome(self, upload: NoticeFile) -> str:
        job = upload.job
        if job and job.result:
            return str(job.result["headline"])
        return (job.error or f"{job.get_state_display()}. Reload to see more.") if job else ""

    def skipped(self, upload: NoticeFile) -> str:
        problems = upload.job.result["skipped"] if upload.job and upload.job.result else []
        return format_html_join("", "<p>{}</p>", ([problem] for problem in problems)) or "None"
