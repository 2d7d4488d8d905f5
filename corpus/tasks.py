"""Long work is done a piece at a time and queued again, so that a new check gets its turn."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User

import corpus.evidence.uploads
import corpus.fulltext.fetching
import corpus.notices.asking
import corpus.notices.retraction_watch  # noqa: F401 - they declare their jobs
from corpus import feeds, refreshing, resolution
from corpus.articles import store_article
from corpus.confidential import asking_about, confidential_among
from corpus.models import Paper, Project
from corpus.reading import read_url
from jobs.errors import UserError
from jobs.kinds import job
from jobs.models import Queue
from jobs.running import Attempt

PAPERS_PER_JOB = 100


@job(Queue.INTAKE, name="corpus.tasks.fetch_article")
def fetch_article(
    attempt: Attempt, *, project_id: int, url: str, user_id: int | None = None, claims: str = ""
) -> dict[str, Any]:
    attempt.report(message="Fetching the page…")
    with asking_about():
        draft = read_url(url)
    project = Project.objects.filter(pk=project_id).first()
    if project is None:
        raise UserError("The project was deleted while its page was being fetched.")
    user = User.objects.filter(pk=user_id).first() if user_id else None
    article, created = store_article(project, draft, added_by=user, claims=claims)
    return {"article_id": article.pk, "created": created}


@job(Queue.INTAKE, name="corpus.tasks.retry_citations", every=timedelta(minutes=5))
def retry_citations(attempt: Attempt) -> None:
    due = resolution.due_citations().order_by()
    for project_id in due.values_list("sentence__article__project", flat=True).distinct():
        resolution.resolve_project.enqueue(project_id=project_id)


@job(Queue.INTAKE, name="corpus.tasks.refresh_paper")
def refresh_paper(attempt: Attempt, *, paper_id: int) -> None:
    papers = list(Paper.objects.filter(pk=paper_id))
    if confidential_among(papers):
        raise UserError("This paper belongs to a confidential check, so no service is asked.")
    if refreshing.refresh_papers(papers) < len(papers):
        raise UserError("A paper service did not answer. `factcheck doctor` says which, and why.")


@job(Queue.INTAKE, name="corpus.tasks.refresh_stale_papers", every=timedelta(hours=1))
def refresh_stale_papers(attempt: Attempt) -> None:
    if not settings.OFFLINE:
        papers = list(refreshing.stale_papers()[:PAPERS_PER_JOB])
        if refreshing.refresh_papers(papers) == PAPERS_PER_JOB:
            refresh_stale_papers.enqueue()


@job(Queue.INTAKE, name="corpus.tasks.poll_feeds", every=timedelta(minutes=5))
def poll_feeds(attempt: Attempt) -> None:
    if not settings.OFFLINE:
        for feed in feeds.due_feeds():
            feeds.poll_feed.enqueue(feed_id=feed.pk)
