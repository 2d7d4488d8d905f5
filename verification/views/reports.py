from datetime import datetime
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from annotations.errors import AnnotationError, InvalidAnswerError
from annotations.paging import page_of
from annotations.quality.snapshots import is_large
from annotations.review.verdicts import rule
from annotations.workbench.reviewing import return_to
from corpus.access import ProjectRequest, project_view
from corpus.models import Role
from verification.reports import formats
from verification.reports.claim_review import publishable
from verification.reports.filters import VerdictFilter
from verification.reports.findings import CAVEAT, current_verdicts, finding, with_evidence
from verification.reports.forms import RulingForm
from verification.reports.overview import (
    count_report,
    current_overview,
    plotted,
    spread_of,
    tallies_of,
)

CLAIMS_PER_PAGE = 30


@project_view(Role.REVIEWER)
def report(request: ProjectRequest) -> HttpResponse:
    if request.method == "POST":
        count_report.enqueue(project_id=request.project.pk)
        return redirect("verification:report", request.project.slug)
    chosen = VerdictFilter(request.GET, current_verdicts(request.project))
    if not chosen.is_valid():
        return _refusal(request, chosen)
    page = page_of(chosen.qs, CLAIMS_PER_PAGE, request.GET.get("page"))
    is_narrowed = any(chosen.form.cleaned_data.values())
    # Whoever is working through the list wants the next claim, and not the plots again.
    wants_plots = page.number == 1 and not request.GET.get("review")
    figures, job = current_overview(request.project, with_spread=wants_plots and not is_narrowed)
    tallied = chosen.within_tallies()
    context: dict[str, Any] = {
        "form": chosen.form,
        "page": page,
        "findings": [finding(verdict) for verdict in page],
        "figures": figures,
        "tallies": figures if tallied is None else tallies_of(tallied),
        "are_tallies_live": tallied is not None,
        "job": job,
        "counted_at": figures and datetime.fromisoformat(figures["counted_at"]),
        "is_narrowed": is_narrowed,
        "can_publish": bool(page) and publishable(chosen.qs).exists(),
        "caveat": CAVEAT,
    }
    if wants_plots and page:
        spread = figures["spread"] if figures else None
        if is_narrowed:
            context["has_too_many_to_plot"] = is_too_many = job and is_large(chosen.qs)
            spread = None if is_too_many else spread_of(chosen.qs)
        context |= plotted(spread) if spread else {}
    return render(request, "verification/report.html", context)


@project_view(Role.REVIEWER)
def export_report(request: ProjectRequest, format_name: str) -> HttpResponseBase:
    if format_name not in formats.WRITERS:
        raise Http404
    chosen = VerdictFilter(request.GET, current_verdicts(request.project))
    if not chosen.is_valid():
        return _refusal(request, chosen, status=400)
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


def _refusal(request: ProjectRequest, chosen: VerdictFilter, status: int = 200) -> HttpResponse:
    """The filters with their errors, and no claims: a list would pass for a filtered one."""
    context = {"form": chosen.form, "caveat": CAVEAT}
    return render(request, "verification/report.html", context, status=status)
