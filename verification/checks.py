"""Checking an article: by the workers, or here and now for the command line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from annotations.models import Verdict
from corpus.articles import store_article
from corpus.drafts import ArticleDraft, PaperDraft
from corpus.library import add_papers
from corpus.models import Article, Citation, Project, Sentence
from corpus.projects import create_project
from corpus.reading import read_article
from corpus.resolution import reopen, resolve_citations
from corpus.tasks import fetch_article, resolve_project
from jobs.kinds import jobs_suppressed
from jobs.models import Job
from ml.progress import OnProgress
from verification.prefill import pending_items, prefill
from verification.reports.article import verdicts_of
from verification.tasks import prefill_project

ONE_URL = re.compile(r"(https?://|www\.)\S+", re.IGNORECASE)
NO_LINKS = (
    "This article has no links to research, so there is nothing to check. If you pasted plain "
    "text, its links were lost: give the page's address or its HTML. If it cites papers at "
    "addresses that Factcheck does not know, supply those papers in a file."
)


class CheckProgress(NamedTuple):
    is_pending: bool
    can_try_again: bool
    jobs: list[Job]


def start_check(
    project: Project,
    user: User,
    content: str | bytes,
    *,
    name: str = "",
    papers: Sequence[PaperDraft] = (),
) -> Article | Job:
    """Store an article for the workers to check. An address gives the job that will fetch it."""
    if isinstance(content, str) and ONE_URL.fullmatch(url := content.strip()):
        add_papers(project, papers)
        url = url if "://" in url else f"https://{url}"
        return fetch_article.enqueue(project_id=project.pk, url=url, user_id=user.pk)
    draft = read_article(content, name=name)
    with transaction.atomic():
        add_papers(project, papers)
        return store_article(project, draft, added_by=user)[0]


def progress_of(article: Article) -> CheckProgress:
    has_unchecked = verdicts_of(article).filter(reason=Verdict.Reason.PENDING).exists()
    work = work_on(article)
    return CheckProgress(has_unchecked or bool(work), can_try_again(article, work), work)


def work_on(article: Article) -> list[Job]:
    """The jobs that this article is waiting for, or that failed it."""
    waits_for = {
        resolve_project: citations_of(article).filter(state=Citation.State.PENDING),
        prefill_project: pending_items(article.project).filter(sentence__article=article),
    }
    latest = (
        kind.latest(project_id=article.project_id)
        for kind, rows in waits_for.items()
        if rows.exists()
    )
    return [job for job in latest if job]


def can_try_again(article: Article, work: Sequence[Job]) -> bool:
    is_stuck = any(job.state in (Job.State.FAILED, Job.State.CANCELLED) for job in work)
    missed = (Citation.State.SERVICE_DOWN, Citation.State.NOT_FOUND)
    return is_stuck or citations_of(article).filter(state__in=missed).exists()


def try_again(article: Article) -> None:
    """Look once more for the abstracts that are missing, and restart work that failed."""
    reopen(citations_of(article))
    resolve_project.enqueue(project_id=article.project_id)
    prefill_project.enqueue(project_id=article.project_id)


def citations_of(article: Article) -> QuerySet[Citation]:
    """The links that may vouch for a claim, which those in a reference list do not."""
    cited = Citation.objects.filter(sentence__article=article)
    return cited.exclude(sentence__kind=Sentence.Kind.REFERENCE)


@contextmanager
def checked_now(
    draft: ArticleDraft, papers: Sequence[PaperDraft], *, offline: bool, on_progress: OnProgress
) -> Iterator[Article]:
    """Do what the workers would, in a project that lasts only as long as this block."""
    project = create_project(f"verify-{uuid4()}", is_scratch=True)
    try:
        with jobs_suppressed():
            add_papers(project, papers)
            article = store_article(project, draft)[0]
            resolve_citations(citations_of(article), offline=offline)
            for _ in prefill(project, on_progress):
                pass
        yield article
    finally:
        project.delete()
