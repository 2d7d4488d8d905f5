from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from annotations.interchange import exporting, undoing, uploads
from annotations.interchange.forms import ExportForm, OptionsForm, UploadForm
from annotations.interchange.preview import ROWS_READ
from annotations.models import Upload
from corpus.access import ProjectRequest, project_view
from corpus.models import Role
from jobs.errors import UserError

NOT_PREVIEWED = (
    "Nothing was imported yet, because you chose another sheet or format. Check the preview and "
    "the columns, then press Import."
)


@project_view(Role.REVIEWER)
def files(request: ProjectRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            return redirect(
                uploads.receive(request.project, form.cleaned_data["file"], request.user)
            )
        except UserError as error:
            form.add_error("file", str(error))
    listed = Upload.objects.filter(project=request.project).select_related("job", "added_by")
    page = Paginator(listed, 15).get_page(request.GET.get("page"))
    context = {
        "form": form,
        "export_form": ExportForm(),
        "page": page,
        "running": next((each.job for each in page if each.is_importing), None),
    }
    return render(request, "interchange/files.html", context)


@project_view(Role.REVIEWER)
def upload(request: ProjectRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(Upload, project=request.project, pk=upload_id)
    context: dict[str, object] = {"upload": upload, "job": upload.job}
    if upload.can_start:
        shown = uploads.preview_of(upload)
        form = OptionsForm(request.POST or None, upload.name, uploads.options_of(upload), shown)
        if form.is_valid():
            options, start = form.options(), "start" in request.POST
            if form.is_unseen():
                options = uploads.fitted(upload, options)
                if start:
                    messages.warning(request, NOT_PREVIEWED)
            return redirect(
                uploads.configure(upload, options, start=start and not form.is_unseen())
            )
        context |= {"preview": shown, "form": form, "rows_read": ROWS_READ}
    elif upload.summary:
        context["page"] = Paginator(upload.summary["skipped"], 100).get_page(
            request.GET.get("page")
        )
    return render(request, "interchange/upload.html", context)


@project_view(Role.REVIEWER)
@require_POST
def discard(request: ProjectRequest, upload_id: int) -> HttpResponse:
    try:
        uploads.discard(get_object_or_404(Upload, project=request.project, pk=upload_id))
    except UserError as error:
        messages.error(request, str(error))
    return redirect("interchange:files", request.project.slug)


@project_view(Role.REVIEWER)
@require_POST
def undo(request: ProjectRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(Upload, project=request.project, pk=upload_id)
    try:
        undoing.start(upload)
    except UserError as error:
        messages.error(request, str(error))
    return redirect(upload)


@project_view(Role.REVIEWER)
def export(request: ProjectRequest) -> HttpResponseBase:
    """Says what the export will hold. With `download`, streams it."""
    form = ExportForm(request.GET if "export" in request.GET else {"export": "annotations/jsonl"})
    if not form.is_valid():
        return render(request, "interchange/export.html", {"form": form}, status=400)
    what, format = form.cleaned_data["export"].split("/")
    made = exporting.export(request.project, what, format, only=form.cleaned_data["only"] or "all")
    if "download" not in request.GET:
        return render(request, "interchange/export.html", {"form": form, "export": made})
    return download(made)


def download(made: exporting.Export) -> StreamingHttpResponse:
    disposition = {"Content-Disposition": content_disposition_header(True, made.filename) or ""}
    return StreamingHttpResponse(made.chunks, content_type=made.content_type, headers=disposition)
