"""Asking the services again about cited papers, which may have been retracted since."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from corpus.citations import follow_papers
from corpus.confidential import asking_about, shareable
from corpus.lookups import Lookup, ask_services
from corpus.models import Citation, Paper
from corpus.papers import announce_records, gravest_notice, ids_of, save_papers

REFRESH_AFTER = timedelta(days=7)


def stale_papers() -> QuerySet[Paper]:
    """Those that a current article cites, the longest unasked first."""
    citing = Citation.objects.filter(
        paper=OuterRef("pk"),
        sentence__article__replaced_by=None,
        sentence__article__project__is_demo=False,
    )
    return (
        shareable(Paper.objects.all())
        .alias(asked_at=Coalesce("checked_at", "created_at"))
        .filter(Exists(citing), asked_at__lt=timezone.now() - REFRESH_AFTER)
        .exclude(pmid="", pmcid="", doi="")
        .order_by("asked_at")
    )


def refresh_papers(papers: list[Paper]) -> int:
    """Bring their records up to date, and say for how many the services gave a full answer."""
    lookups = {Lookup(ids_of(paper)): paper for paper in papers}
    with asking_about(*papers):
        list(ask_services(list(lookups)))
    # With a service down, another's wording of the abstract would pass for a new version.
    answered = {paper: lookup.record for lookup, paper in lookups.items() if not lookup.outages}
    shared = [record for paper, record in answered.items() if record and not paper.project_id]
    with transaction.atomic():
        follow_papers(save_papers(None, shared))
        for paper, record in answered.items():
            # What a user supplied stays as they gave it, but for a graver notice.
            notice = gravest_notice([paper.notice, record.notice]) if record else paper.notice
            if paper.project_id and notice != paper.notice:
                paper.notice = notice
                paper.save(update_fields=["notice"])
                announce_records([paper])
        Paper.objects.filter(pk__in=[it.pk for it in answered]).update(checked_at=timezone.now())
    return len(answered)
