from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from corpus.access import ProjectRequest, project_view
from corpus.models import Role
from verification.reports import formats
from verification.reports.filters import VerdictFilter
from verification.reports.findings import current_verdicts, finding

CLAIMS_PER_PAGE = 50


@project_view(Role.REVIEWER)
def report(request: ProjectRequest) -> HttpResponse:
    everything = current_verdicts(request.project)
    chosen = VerdictFilter(request.GET, everything)
    page = Paginator(chosen.qs, CLAIMS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "form": chosen.form,
        "page": page,
        "findings": [finding(verdict) for verdict in page],
        "counts": formats.Report(request.project.name, everything).counts(),
        "caveat": formats.CAVEAT,
    }
    return render(request, "verification/report.html", context)


@project_view(Role.REVIEWER)
def export_report(request: ProjectRequest, format_name: str) -> StreamingHttpResponse:
    if format_name not in formats.WRITERS:
        raise Http404
    chosen = VerdictFilter(request.GET, current_verdicts(request.project))
    if not chosen.is_valid():
        raise BadRequest
    return formats.download(request.project, chosen.qs, format_name)
