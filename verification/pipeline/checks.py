"""Starting the check of an article or a claim, and following the workers' progress with it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotations.items.searches import (
    fruitless_searches,
    refresh_searches,
    search_again,
    searches_in,
)
from annotations.models import Search, Verdict
from corpus.confidential import make_public
from corpus.drafts import ArticleDraft, PaperDraft, SentenceDraft
from corpus.fulltext.fetching import awaiting_full_text, fetch_full_texts, queue_full_texts
from corpus.given_papers import NO_PAPERS, GivenPapers
from corpus.models import WITH_UNCITED, Article, Citation, Project, Scope
from corpus.notices.asking import ask_for_notices
from corpus.reading import read_article
from corpus.resolution import reopen, resolve_project
from corpus.text import one_line
from jobs.models import Job
from verification.pipeline.intake import Check, take_in
from verification.pipeline.steps import has_work
from verification.reports.article import verdicts_of
from verification.tasks import gather_evidence, run_pipeline

ONE_URL = re.compile(r"(https?://|www\.)\S+", re.IGNORECASE)
NO_LINKS = (
    "This article has no links to research, but its uncited claims can be checked. If you pasted "
    "plain text, its links were lost: give the page's address or its HTML. If it cites papers at "
    "addresses that Factcheck does not know, supply those papers in a file."
)
NO_REPORTS = (
    "No sentence was found to report the paper that this story is about. Make sure that it is the "
    "right paper, and that its text was found."
)
NO_CLAIMS = (
    "No claim worth checking was found in this article. You can mark a sentence on its page, "
    "or lower the project's detection threshold."
)


class CheckProgress(NamedTuple):
    is_pending: bool
    can_try_again: bool
    jobs: list[Job]
    # Why there is nothing to show, if that is so.
    note: str


def start_check(
    project: Project,
    user: User,
    content: str | bytes,
    *,
    name: str = "",
    papers: Sequence[PaperDraft] = (),
    claims: str = "",
    about: GivenPapers = NO_PAPERS,
    is_confidential: bool = False,
    replaces: int | None = None,
) -> Article | Job:
    """Store an article for the workers to check. An address or many papers give a job for that."""
    check = Check(
        claims or project.claims,
        tuple(papers),
        about=about,
        is_confidential=is_confidential,
        replaces=replaces,
    )
    if isinstance(content, str) and ONE_URL.fullmatch(url := content.strip()):
        url = url if "://" in url else f"https://{url}"
        return take_in(project, user, replace(check, url=url))
    return take_in(project, user, replace(check, draft=read_article(content, name=name)))


def check_claim(
    project: Project,
    user: User,
    claim: str,
    papers: Sequence[PaperDraft] = (),
    *,
    is_confidential: bool = False,
) -> Article | Job:
    """A typed claim is an article of one sentence, which its author has marked as a claim."""
    draft = ArticleDraft((SentenceDraft(one_line(claim)),), title=one_line(claim))
    check = Check(Scope.UNCITED, tuple(papers), draft, is_claim=True)
    return take_in(project, user, replace(check, is_confidential=is_confidential))


def progress_of(article: Article) -> CheckProgress:
    if article.replaced_by_id:
        return CheckProgress(is_pending=False, can_try_again=False, jobs=[], note="")
    # Read first: work that ends in between has then left its verdicts.
    work = work_on(article)
    reasons = set(verdicts_of(article).prefetch_related(None).values_list("reason", flat=True))
    is_pending = Verdict.Reason.PENDING in reasons or bool(work)
    note = ""
    if not (reasons or is_pending or article.replaced_by_id):
        if article.about.exists():
            note = NO_REPORTS
        elif not citations_of(article).exists():
            note = NO_CLAIMS if article.claims in WITH_UNCITED else NO_LINKS
    return CheckProgress(is_pending, can_try_again(article, work), work, note)


def work_on(article: Article) -> list[Job]:
    """The jobs that this article is waiting for, or that failed it."""
    searches = searches_in(article).filter(due_at__isnull=False)
    waits_for = {
        resolve_project: sought_in(article).filter(state=Citation.State.PENDING).exists(),
        fetch_full_texts: awaiting_full_text(citations_of(article)).exists(),
        gather_evidence: searches.filter(
            state__in=[Search.State.PENDING, Search.State.AGAIN]
        ).exists(),
        run_pipeline: has_work(article.project, article),
    }
    latest = (
        kind.latest(project_id=article.project_id) for kind, waits in waits_for.items() if waits
    )
    return [job for job in latest if job]


def can_try_again(article: Article, work: Sequence[Job]) -> bool:
    is_stuck = any(job.state in (Job.State.FAILED, Job.State.CANCELLED) for job in work)
    missed = (Citation.State.SERVICE_DOWN, Citation.State.NOT_FOUND)
    sought = sought_in(article).exclude(origin=Citation.Origin.MENTION, url="")
    return (
        is_stuck or sought.filter(state__in=missed).exists() or fruitless_searches(article).exists()
    )


def try_again(article: Article) -> None:
    """Look once more for the abstracts and evidence that are missing, and restart failed work."""
    reopen(sought_in(article))
    queue_full_texts(citations_of(article))
    search_again(article)
    for kind in (resolve_project, gather_evidence, run_pipeline):
        kind.enqueue(project_id=article.project_id)


def end_confidentiality(article: Article) -> None:
    """Look up all that had to wait."""
    if article.is_confidential:
        make_public(article)
        refresh_searches(article)
        try_again(article)
        ask_for_notices.enqueue()


def sought_in(article: Article) -> QuerySet[Citation]:
    """Those whose papers are looked for. A reference with no claim may still be invented."""
    return citations_of(article) | Citation.objects.listed_only().filter(sentence__article=article)


def citations_of(article: Article) -> QuerySet[Citation]:
    """Those whose papers the check needs."""
    return Citation.objects.checked().filter(sentence__article=article) | article.about
