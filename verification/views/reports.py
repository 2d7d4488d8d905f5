from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotations.errors import AnnotationError, InvalidAnswerError
from annotations.models import Basis, Verdict
from annotations.paging import page_of
from annotations.quality.snapshots import is_large
from annotations.review import accepting
from annotations.review.verdicts import rule
from annotations.workbench.reviewing import return_to
from corpus.access import ProjectRequest, project_view
from corpus.models import Project, Role
from jobs.errors import UserError
from verification.reports import formats
from verification.reports.claim_review import publishable
from verification.reports.filters import VerdictFilter
from verification.reports.findings import finding
from verification.reports.forms import AcceptanceForm, RulingForm
from verification.reports.overview import (
    count_report,
    current_overview,
    plotted,
    spread_of,
    tallies_of,
)
from verification.reports.queries import current_verdicts, with_evidence
from verification.reports.wording import CAVEAT

CLAIMS_PER_PAGE = 30
UNCOUNTED = {"counts": [(label, "") for label in Verdict.Label.values], "to_review": ""}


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
    tallied, asked = chosen.within_tallies(), chosen.form.cleaned_data
    # To count a common word is to read the text of every claim.
    is_uncounted = bool(job and asked["q"] and tallied is not None and is_large(tallied))
    tallies = figures if tallied is None else UNCOUNTED if is_uncounted else tallies_of(tallied)
    context: dict[str, Any] = {
        "form": chosen.form,
        "page": page,
        "findings": [finding(verdict) for verdict in page],
        "figures": figures,
        "tallies": tallies,
        "is_uncounted": is_uncounted,
        "are_tallies_live": tallied is not None,
        "job": job,
        "counted_at": figures and datetime.fromisoformat(figures["counted_at"]),
        "is_narrowed": is_narrowed,
        "can_publish": bool(page) and _has_publishable(request.project, chosen.qs),
        "caveat": CAVEAT,
    }
    if wants_plots and page:
        spread = figures["spread"] if figures else None
        if is_narrowed:
            is_too_many = (is_uncounted and not asked["verdict"]) or (job and is_large(chosen.qs))
            context["has_too_many_to_plot"] = is_too_many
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
    try:
        return formats.download(request, request.project, chosen, format_name)
    except UserError as error:
        messages.error(request, str(error))
        return _refusal(request, chosen, status=400)


@project_view(Role.REVIEWER)
def claim(request: ProjectRequest, verdict_id: int) -> HttpResponse:
    """One claim with its history. Every ruling is sent here, and a refused one keeps its note."""
    verdict = _verdict(request, verdict_id)
    if request.method != "POST":
        return _claim_page(request, verdict)
    try:
        ruled = rule(verdict, request.user, **_cleaned(RulingForm(request.POST)))
    except AnnotationError as error:
        messages.error(request, str(error))
        return _claim_page(request, verdict, error.status, typed=request.POST)
    messages.success(request, f"Saved as {ruled.label}: “{ruled.claim}”")
    return redirect(_way_back(request, verdict))


@require_POST
@project_view(Role.REVIEWER)
def accept(request: ProjectRequest, verdict_id: int) -> HttpResponse:
    verdict = _verdict(request, verdict_id)
    try:
        if "withdraw" in request.POST:
            accepting.withdraw_acceptance(verdict, request.user)
        else:
            accepting.accept(verdict, request.user, **_cleaned(AcceptanceForm(request.POST)))
    except AnnotationError as error:
        messages.error(request, str(error))
        return _claim_page(request, verdict, error.status, reason=request.POST.get("note", ""))
    done = "No longer accepted" if "withdraw" in request.POST else "Accepted as written"
    messages.success(request, f"{done}: “{verdict.claim or verdict.sentence}”")
    return redirect(_way_back(request, verdict))


def _has_publishable(project: Project, verdicts: QuerySet[Verdict]) -> bool:
    # Left to itself, SQLite would read every verdict and not just the index of reviewed ones.
    reviewed = project.verdicts.filter(basis=Basis.REVIEWER)
    return reviewed.exists() and publishable(verdicts).exists()


def _verdict(request: ProjectRequest, verdict_id: int) -> Verdict:
    return get_object_or_404(with_evidence(request.project.verdicts.all()), pk=verdict_id)


def _cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        name, [problem, *_] = next(iter(form.errors.items()))
        raise InvalidAnswerError(f"{name.capitalize()}: {problem}")
    return form.cleaned_data


def _way_back(request: ProjectRequest, verdict: Verdict) -> str:
    own_page = reverse("verification:claim", args=[request.project.slug, verdict.pk])
    return return_to(request) or own_page


def _claim_page(
    request: ProjectRequest, verdict: Verdict, status: int = 200, **refused: object
) -> HttpResponse:
    context = {
        "verdict": verdict,
        "finding": finding(verdict),
        "history": verdict.history.select_related("changed_by").order_by("-pk"),
        "back": _way_back(request, verdict),
        "caveat": CAVEAT,
        **refused,
    }
    return render(request, "verification/report_claim.html", context, status=status)


def _refusal(request: ProjectRequest, chosen: VerdictFilter, status: int = 200) -> HttpResponse:
    """The filters with their errors, and no claims: a list would pass for a filtered one."""
    context = {"form": chosen.form, "caveat": CAVEAT}
    return render(request, "verification/report.html", context, status=status)
