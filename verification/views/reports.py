from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotations.errors import AnnotationError, InvalidAnswerError
from annotations.rulings import rule
from annotations.workbench.reviewing import return_to
from corpus.access import ProjectRequest, project_view
from corpus.models import Role
from verification.reports import formats, plots
from verification.reports.claim_review import publishable
from verification.reports.filters import NEEDS_REVIEW, VerdictFilter
from verification.reports.findings import CAVEAT, current_verdicts, finding, with_evidence
from verification.reports.forms import RulingForm
from verification.reports.report import Report

CLAIMS_PER_PAGE = 30


@project_view(Role.REVIEWER)
def report(request: ProjectRequest) -> HttpResponse:
    everything = current_verdicts(request.project)
    chosen = VerdictFilter(request.GET, everything)
    page = Paginator(chosen.qs, CLAIMS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "form": chosen.form,
        "page": page,
        "findings": [finding(verdict) for verdict in page],
        "counts": Report(request.project.name, everything).counts(),
        "to_review": everything.filter(NEEDS_REVIEW).count(),
        "can_publish": publishable(chosen.qs).exists(),
        "caveat": CAVEAT,
    }
    # Whoever is working through the list wants the next claim, and not the plots again.
    if page.number == 1 and not request.GET.get("review"):
        context |= {"bars": plots.publisher_bars(chosen.qs), "chart": plots.time_plot(chosen.qs)}
    return render(request, "verification/report.html", context)


@project_view(Role.REVIEWER)
def export_report(request: ProjectRequest, format_name: str) -> StreamingHttpResponse:
    if format_name not in formats.WRITERS:
        raise Http404
    chosen = VerdictFilter(request.GET, current_verdicts(request.project))
    if not chosen.is_valid():
        raise BadRequest
    return formats.download(request, request.project, chosen, format_name)


@project_view(Role.REVIEWER)
def claim(request: ProjectRequest, verdict_id: int) -> HttpResponse:
    """One claim with its history. Every ruling is sent here, and a refused one keeps its note."""
    verdict = get_object_or_404(with_evidence(request.project.verdicts.all()), pk=verdict_id)
    status = 200
    if request.method == "POST":
        form = RulingForm(request.POST)
        try:
            if not form.is_valid():
                name, [problem, *_] = next(iter(form.errors.items()))
                raise InvalidAnswerError(f"{name.capitalize()}: {problem}")
            ruled = rule(verdict, request.user, **form.cleaned_data)
        except AnnotationError as error:
            messages.error(request, str(error))
            status = error.status
        else:
            messages.success(request, f"Saved as {ruled.label}: “{ruled.claim}”")
            return redirect(return_to(request) or request.path)
    context = {
        "verdict": verdict,
        "finding": finding(verdict),
        "history": verdict.history.select_related("changed_by").order_by("-pk"),
        "typed": request.POST,
        "back": return_to(request) or request.path,
        "caveat": CAVEAT,
    }
    return render(request, "verification/report_claim.html", context, status=status)
