from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from corpus.access import ProjectRequest, project_view
from corpus.evidence import documents, library, sources, uploads
from corpus.evidence.forms import UploadForm
from corpus.evidence.retrieval import search_library
from corpus.evidence.services import WIKIPEDIA
from corpus.models import Role
from corpus.text import one_line
from jobs.errors import UserError

PAGE_SIZE = 50
UPLOADS_SHOWN = 3
EXAMPLES_SHOWN = 5


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Role.REVIEWER)
def library_page(request: ProjectRequest) -> HttpResponse:
    project = request.project
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            uploads.receive(project, **form.cleaned_data)
        except UserError as error:
            form.add_error("file", str(error))
        else:
            return redirect("evidence:library", project.slug)
    query = one_line(request.GET.get("q", ""))
    listed = documents.documents_of(project, query).defer("sentences")
    context = {
        "form": form,
        # Read first: the page stops refreshing once these have finished.
        "uploads": list(uploads.latest_uploads(project)[:UPLOADS_SHOWN]),
        "sources": sources.describe_sources(project),
        "seen": " ".join(sources.chosen_sources(project)),
        "outside": sources.outside_services(project),
        "is_offline": settings.OFFLINE,
        "is_slowed": WIKIPEDIA.is_slowed,
        "size": library.size_of(project),
        "query": query,
        "hits": search_library(project, query) if query else [],
        "page": Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "evidence/library.html", context, status=400 if form.errors else 200)


@require_POST
@project_view(Role.ADMIN)
def choose_sources(request: ProjectRequest) -> HttpResponse:
    try:
        chosen, seen = request.POST.getlist("sources"), request.POST.get("seen")
        sources.choose_sources(request.project, chosen, seen=seen)
    except UserError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "Saved. Searches from now on use these sources.")
    return redirect("evidence:library", request.project.slug)


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Role.REVIEWER)
def document_page(request: ProjectRequest, document_id: int) -> HttpResponse:
    document = get_object_or_404(request.project.library_documents, pk=document_id)
    if request.method != "POST":
        siblings = documents.uploaded_with(document)
        context = {
            "document": document,
            "in_file": siblings.count(),
            "examples": siblings.defer("sentences").order_by("pk")[:EXAMPLES_SHOWN],
            "page": Paginator(document.sentences, 10 * PAGE_SIZE).get_page(request.GET.get("page")),
        }
        page = "remove_file" if "remove_file" in request.GET else "document"
        return render(request, f"evidence/{page}.html", context)
    said = documents.remove(document, whole_file="whole_file" in request.POST)
    messages.success(request, said)
    return redirect("evidence:library", request.project.slug)
