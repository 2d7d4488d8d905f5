"""Asking the services again about the papers that stories rest on, whose records may change."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from corpus.citations import follow_papers
from corpus.confidential import asking_about
from corpus.lookups import Lookup, ask_services
from corpus.models import Paper
from corpus.notices.asking import ask_crossref, watched_papers
from corpus.papers import ids_of, save_papers, update_notices

REFRESH_AFTER = timedelta(days=7)


def stale_papers() -> QuerySet[Paper]:
    """The longest unasked first."""
    return (
        watched_papers()
        .alias(asked_at=Coalesce("checked_at", "created_at"))
        .filter(asked_at__lt=timezone.now() - REFRESH_AFTER)
        .exclude(pmid="", pmcid="", doi="")
        .order_by("asked_at")
    )


def refresh_papers(papers: list[Paper]) -> int:
    """Bring their records up to date, and say for how many the services gave a full answer."""
    # First, so that a reinstatement is known before another service says “retracted”.
    ask_crossref(papers)
    lookups = {Lookup(ids_of(paper)): paper for paper in papers}
    with asking_about(*papers):
        list(ask_services(list(lookups)))
    # With a service down, another's wording of the abstract would pass for a new version.
    answered = {paper: lookup.record for lookup, paper in lookups.items() if not lookup.outages}
    shared = [record for paper, record in answered.items() if record and not paper.project_id]
    for lookup, paper in lookups.items():
        paper.notice = lookup.record.notice if lookup.record else paper.notice
    with transaction.atomic():
        follow_papers(save_papers(None, shared))
        # This is all that a user's own paper takes, and an outage is no reason to ignore it.
        update_notices(papers)
        Paper.objects.filter(pk__in=[it.pk for it in answered]).update(checked_at=timezone.now())
    return len(answered)
