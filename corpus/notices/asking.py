"""Asking Crossref for the notices on papers that stories rest on, whoever gave their abstracts."""

import logging
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from corpus.bulk import batches
from corpus.confidential import asking_about, shareable
from corpus.http import FetchError
from corpus.models import Article, Citation, Paper, SourcePaper
from corpus.notices.standing import add_notices
from corpus.papers import update_notices
from corpus.services.crossref import CrossrefNotices
from corpus.signals import notices_asked
from jobs.kinds import job
from jobs.models import Queue
from jobs.running import Attempt

logger = logging.getLogger(__name__)

ASK_AFTER = timedelta(days=1)
RETRY_AFTER = timedelta(minutes=5)
PAPERS_PER_JOB = 40
# How long Crossref may keep a check, and those behind it in the queue, waiting.
HURRIED_SECONDS = 4.0


def watched_papers() -> QuerySet[Paper]:
    """Those that a current story rests on, and that outside services may be asked about."""
    is_open = Q(
        paper=OuterRef("pk"),
        sentence__article__replaced_by=None,
        sentence__article__is_confidential=False,
        sentence__article__project__is_demo=False,
    )
    cited, found = Citation.objects.filter(is_open), SourcePaper.objects.filter(is_open)
    return shareable(Paper.objects.filter(Exists(cited) | Exists(found)))


def unasked_papers() -> QuerySet[Paper]:
    papers = watched_papers().filter(notices_due_at=None).exclude(doi="")
    return papers.none() if settings.OFFLINE else papers


def due_papers() -> QuerySet[Paper]:
    papers = watched_papers().filter(notices_due_at__lte=timezone.now()).exclude(doi="")
    return papers.none() if settings.OFFLINE else papers


def awaiting_notices(article_ids: Sequence[int]) -> set[int]:
    """Those of these articles that rest on a paper about which Crossref has yet to be asked."""
    unasked = Q(sentence__article__in=article_ids, paper__in=unasked_papers())
    resting = (Citation.objects.filter(unasked), SourcePaper.objects.filter(unasked))
    return {pk for rows in resting for pk in rows.values_list("sentence__article", flat=True)}


def ask_about_article(article: Article) -> None:
    """For a check that runs with no worker."""
    cited = Citation.objects.filter(sentence__article=article).values("paper")
    found = SourcePaper.objects.filter(sentence__article=article).values("paper")
    papers = (unasked_papers() | due_papers()).filter(Q(pk__in=cited) | Q(pk__in=found))
    ask_crossref(list(papers), seconds=HURRIED_SECONDS)


def ask_crossref(papers: Sequence[Paper], seconds: float | None = None) -> bool:
    """Bring these papers' notices up to date, and say whether Crossref answered for all."""
    crossref = CrossrefNotices(seconds)
    for batch in batches((paper for paper in papers if paper.doi), crossref.batch_size):
        asked = Paper.objects.filter(pk__in=[paper.pk for paper in batch])
        try:
            with asking_about(*batch):
                notices = crossref.notices(sorted({paper.doi for paper in batch}))
        except FetchError as error:
            logger.warning("A retraction may be missed until Crossref answers: %s", error)
            left = Paper.objects.filter(pk__in=[paper.pk for paper in papers]).exclude(
                notices_due_at__gt=timezone.now()
            )
            left.update(notices_due_at=timezone.now() + RETRY_AFTER)
            return False
        # Other projects may hold copies of these papers, even some that are never asked about.
        copies = Paper.objects.filter(keys__key__in={notice.key for notice in notices})
        with transaction.atomic():
            add_notices(notices)
            update_notices(list({*asked, *copies}))
        # After the flags are raised, since a story can be ready from here on.
        asked.update(notices_due_at=timezone.now() + ASK_AFTER)
    return True


@job(Queue.INTAKE, name="corpus.notices.asking.ask_for_notices", every=RETRY_AFTER)
def ask_for_notices(attempt: Attempt) -> None:
    """A job of its own, so that no abstract waits for it or is lost with it."""
    # The newest first: somebody is probably watching those.
    if papers := list(unasked_papers().order_by("-pk")[:PAPERS_PER_JOB]):
        attempt.report(message="Looking for retractions…")
        has_answered = ask_crossref(papers, HURRIED_SECONDS)
        notices_asked.send(Paper)
    else:
        has_answered = ask_crossref(list(due_papers().order_by("notices_due_at")[:PAPERS_PER_JOB]))
    if unasked_papers().exists() or (has_answered and due_papers().exists()):
        ask_for_notices.enqueue()
