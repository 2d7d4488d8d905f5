"""Getting the open full texts of cited papers. A check goes on with the abstract meanwhile."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from corpus.bulk import batches
from corpus.citations import follow_papers, retry_time
from corpus.confidential import asking_about, confidential_among, shareable
from corpus.drafts import PaperDraft
from corpus.fulltext.drafts import WholePaper
from corpus.fulltext.passages import opening_of
from corpus.fulltext.storing import add_full_text
from corpus.http import UnavailableError
from corpus.models import Citation, FullText, Paper
from corpus.papers import save_papers
from corpus.services.open_texts import closed_at_europe_pmc, open_text
from jobs.kinds import job
from jobs.models import Queue
from jobs.running import Attempt

# Few, since look-ups for newer checks wait in the same queue.
PAPERS_AT_ONCE = 10
# Many papers open when their journal's embargo ends.
ASK_AGAIN_IF_CLOSED = timedelta(days=30)


def wanting_full_text(citations: QuerySet[Citation]) -> QuerySet[Citation]:
    """Those that a check rests on, whose papers are in PMC and may be asked for now."""
    if settings.OFFLINE:
        return citations.none()
    held = FullText.objects.filter(
        Q(project=None) | Q(project=OuterRef("sentence__article__project")), paper=OuterRef("paper")
    )
    is_due = Q(paper__full_text_due_at=None) | Q(paper__full_text_due_at__lte=timezone.now())
    needed = Citation.objects.checked() | Citation.objects.filter(origin=Citation.Origin.ABOUT)
    return (
        shareable(citations & needed)
        .filter(is_due, ~Exists(held), paper__pmcid__gt="", sentence__article__replaced_by=None)
        .filter(sentence__article__project__is_demo=False)
    )


def awaiting_full_text(citations: QuerySet[Citation]) -> QuerySet[Citation]:
    """A check is not finished before the first try. It does not wait for a service that is down."""
    return wanting_full_text(citations).filter(paper__full_text_due_at=None)


def fetch_full_texts_of(citations: QuerySet[Citation]) -> None:
    """Fetch those that are wanted, here and now. A failing service raises nothing."""
    papers = Paper.objects.filter(pk__in=wanting_full_text(citations).values("paper"))
    for batch in batches(list(papers), PAPERS_AT_ONCE):
        _fetch(batch)


def queue_full_texts(citations: QuerySet[Citation]) -> None:
    wanting = wanting_full_text(citations).filter(sentence__article__project__is_scratch=False)
    projects = wanting.order_by().values_list("sentence__article__project", flat=True).distinct()
    for project_id in projects:
        fetch_full_texts.enqueue(project_id=project_id)


@job(Queue.INTAKE, name="corpus.tasks.fetch_full_texts")
def fetch_full_texts(attempt: Attempt, *, project_id: int) -> None:
    attempt.report(message="Fetching the papers' full texts…")
    citations = Citation.objects.filter(sentence__article__project=project_id)
    # The newest first: somebody is probably watching those.
    newest = wanting_full_text(citations).order_by("-pk").values_list("pk", flat=True)
    fetch_full_texts_of(citations.filter(pk__in=list(newest[:PAPERS_AT_ONCE])))
    queue_full_texts(citations)


@job(Queue.INTAKE, name="corpus.tasks.retry_full_texts", every=timedelta(minutes=10))
def retry_full_texts(attempt: Attempt) -> None:
    queue_full_texts(Citation.objects.all())


def _fetch(papers: Sequence[Paper]) -> None:
    with asking_about(*papers):
        closed = closed_at_europe_pmc([paper.pmcid for paper in papers])
    for paper in papers:
        # Its story may have been marked while the others were fetched.
        if confidential_among([paper]):
            continue
        due_at, failures = timezone.now() + ASK_AGAIN_IF_CLOSED, 0
        try:
            with asking_about(paper):
                whole = open_text(paper.pmcid, skip_europe_pmc=paper.pmcid in closed)
        except UnavailableError:
            due_at, failures = retry_time(paper.full_text_failures), paper.full_text_failures + 1
        else:
            if whole:
                _store(paper, whole)
        Paper.objects.filter(pk=paper.pk).update(
            full_text_due_at=due_at, full_text_failures=min(failures, 1000)
        )


@transaction.atomic
def _store(paper: Paper, whole: WholePaper) -> None:
    """The abstract stays as it is, with its ratings. A paper that has none gains one."""
    if not Paper.objects.select_for_update().filter(pk=paper.pk):
        return
    add_full_text(paper, whole, None)
    if not paper.abstracts.exists():
        passages = whole.passages or opening_of(whole.body)
        draft = PaperDraft(passages=passages, pmcid=paper.pmcid, source=whole.source)
        follow_papers(save_papers(paper.project_id, [draft]))
