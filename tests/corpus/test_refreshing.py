from dataclasses import replace

import pytest
from django.utils import timezone

from corpus.library import paste_abstract
from corpus.models import Citation, Paper
from corpus.refreshing import REFRESH_AFTER, stale_papers
from corpus.resolution import resolve_citations
from corpus.tasks import refresh_paper, refresh_stale_papers
from jobs.models import Queue
from tests.support.records import Record
from tests.support.replay import Response

TEA = Record(pmid="11")


@pytest.fixture
def refresh(run_jobs, cite, services):
    """A week after the paper was looked up, it is retracted and the scheduled job runs."""
    services.hold(TEA)
    resolve_citations(cite(f"https://pubmed.ncbi.nlm.nih.gov/{TEA.pmid}/"))
    assert not stale_papers()

    def run():
        Paper.objects.update(checked_at=timezone.now() - REFRESH_AFTER)
        services.pubmed.records = [replace(TEA, is_retracted=True)]
        refresh_stale_papers.enqueue()
        run_jobs(Queue.INTAKE)
        return Citation.objects.get()

    return run


def test_cited_papers_are_asked_about_again(refresh):
    assert refresh_stale_papers.every
    assert refresh().paper.notice == "retracted"
    assert not stale_papers()


def test_a_users_paper_takes_the_notice_and_keeps_its_abstract(refresh):
    paste_abstract(Citation.objects.get(), "Ours.")
    citation = refresh()
    assert (citation.paper.notice, citation.abstract.source) == ("retracted", "user")


def test_another_services_wording_is_no_new_version_while_the_first_is_down(
    refresh, services, run_jobs
):
    services.pubmed.on("/", Response(status=503))
    services.europepmc.records = [replace(TEA, abstract="Tea drinkers, we found, slept longer.")]
    job = refresh_paper.enqueue(paper_id=Paper.objects.get().pk)
    run_jobs(Queue.INTAKE)
    job.refresh_from_db()
    assert "did not answer" in job.error
    assert Citation.objects.get().abstract.version == 1


def test_nothing_is_asked_offline(refresh, settings):
    settings.OFFLINE = True
    assert refresh().paper.notice == ""
