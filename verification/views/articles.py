from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotations.items.searches import search_for
from annotations.paging import page_of
from annotations.review.items import mark_as_claim
from annotations.workbench.reviewing import return_to
from corpus.access import ProjectRequest, project_view
from corpus.articles import cite_link
from corpus.evidence import outside_services
from corpus.library import paste_abstract
from corpus.models import WITH_UNCITED, Article, Citation, Role, Scope, Sentence
from corpus.scopes import widen
from corpus.story import known_papers
from corpus.versions import versions_of
from jobs.errors import UserError
from jobs.text import without_nul
from verification.pipeline import checks
from verification.reports.article import lay_out, numbers_of, verdicts_of
from verification.reports.article_verdict import article_verdict
from verification.reports.balance import bars
from verification.reports.coverage import coverage_of
from verification.reports.filters import current_articles
from verification.reports.references import listed_references
from verification.reports.report import Report
from verification.reports.revision import revision_of
from verification.reports.sign_off import Status, sign_off, sign_offs
from verification.reports.wording import CAVEAT
from verification.views.versions import story_choices

ARTICLES_PER_PAGE = 30


@project_view(Role.REVIEWER)
def articles(request: ProjectRequest) -> HttpResponse:
    text = without_nul(request.GET.get("q", "")).strip()
    listed = current_articles(request.project, text)
    page = page_of(listed, ARTICLES_PER_PAGE, request.GET.get("page"))
    signed = sign_offs(request.project, list(page))
    rows = [(article, signed[article.pk]) for article in page]
    return render(request, "verification/articles.html", {"page": page, "rows": rows, "q": text})


@project_view(Role.REVIEWER)
def article(request: ProjectRequest, article_id: int) -> HttpResponse:
    shown = _article(request, article_id)
    # Read first: work that ends while the rest is read then costs one more refresh, not the last.
    progress = checks.progress_of(shown)
    signed = sign_off(shown)
    counts = Report(str(shown), verdicts_of(shown)).counts()
    paragraphs, revision, versions = lay_out(shown), revision_of(shown), versions_of(shown)
    numbers = numbers_of(paragraphs)
    # A typed claim is no article, and its own verdict says all that there is to say.
    balance = article_verdict(shown) if shown.sentences.count() > 1 else None
    context = {
        "article": shown,
        "sign_off": signed,
        "in_the_way": [
            (numbers[each.verdict_id], each)
            for each in signed.obstacles
            if each.verdict_id in numbers
        ],
        "versions": versions,
        "other_stories": len(versions) == 1 and story_choices(request.project, before=shown),
        "revision": revision,
        "changes_by_outcome": [
            (outcome, [(numbers.get(change.shown.pk), change) for change in changes])
            for outcome, changes in (revision.groups.items() if revision else ())
        ],
        "jobs": progress.jobs,
        "is_busy": progress.is_pending or signed.status == Status.CHECKING,
        "can_try_again": progress.can_try_again,
        "counts": counts,
        "coverage": coverage_of(shown),
        "has_papers": bool(known_papers(shown)),
        "checks_uncited": shown.claims in WITH_UNCITED,
        "note": progress.note,
        "paragraphs": paragraphs,
        "balance": balance,
        "bars": balance and bars(balance, paragraphs),
        "has_unchecked_links": signed.skips_links,
        "outside_services": outside_services(request.project, offline=shown.is_confidential),
        "about": shown.about.select_related("paper", "sentence"),
        "other_links": [
            (sentence, start, sentence.text[start:end], url)
            for sentence in shown.sentences.exclude(other_links=[])
            for start, end, url in sentence.other_links
        ],
        "references": listed_references(shown),
        "caveat": CAVEAT,
    }
    return render(request, "verification/article.html", context)


@require_POST
@project_view(Role.REVIEWER)
def try_again(request: ProjectRequest, article_id: int) -> HttpResponse:
    checks.try_again(_article(request, article_id))
    return redirect("verification:article", request.project.slug, article_id)


@require_POST
@project_view(Role.REVIEWER)
def search_again(request: ProjectRequest, verdict_id: int) -> HttpResponse:
    verdict = get_object_or_404(request.project.verdicts, pk=verdict_id)
    try:
        search_for(verdict)
    except UserError as error:
        messages.error(request, str(error))
    page = reverse("verification:article", args=[request.project.slug, verdict.sentence.article_id])
    return redirect(return_to(request) or page)


@require_POST
@project_view(Role.REVIEWER)
def check_all(request: ProjectRequest, article_id: int) -> HttpResponse:
    widen(_article(request, article_id), Scope.ALL)
    return redirect("verification:article", request.project.slug, article_id)


@require_POST
@project_view(Role.REVIEWER)
def mark_claim(request: ProjectRequest, sentence_id: int) -> HttpResponse:
    sentence = get_object_or_404(Sentence, pk=sentence_id, article__project=request.project)
    try:
        mark_as_claim(sentence, request.user)
    except UserError as error:
        messages.error(request, str(error))
    page = reverse("verification:article", args=[request.project.slug, sentence.article_id])
    return redirect(f"{page}#sentence-{sentence.pk}")


@project_view(Role.REVIEWER)
def add_abstract(request: ProjectRequest, citation_id: int) -> HttpResponse:
    citation = get_object_or_404(
        Citation, pk=citation_id, sentence__article__project=request.project
    )
    text = request.POST.get("abstract", "")
    if request.method == "POST":
        try:
            paste_abstract(citation, text)
        except UserError as error:
            messages.error(request, str(error))
        else:
            sentence = citation.sentence
            page = reverse("verification:article", args=[request.project.slug, sentence.article_id])
            return redirect(return_to(request) or f"{page}#sentence-{sentence.pk}")
    return render(request, "verification/abstract.html", {"citation": citation, "text": text})


@require_POST
@project_view(Role.REVIEWER)
def check_link(request: ProjectRequest, sentence_id: int, start: int) -> HttpResponse:
    sentence = get_object_or_404(Sentence, pk=sentence_id, article__project=request.project)
    for link in sentence.other_links:
        if link[0] == start:
            cite_link(sentence, *link)
    return redirect("verification:article", request.project.slug, sentence.article_id)


def _article(request: ProjectRequest, article_id: int) -> Article:
    return get_object_or_404(request.project.articles, pk=article_id)
