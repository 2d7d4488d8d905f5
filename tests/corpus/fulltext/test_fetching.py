import json
from datetime import timedelta

import pytest
from django.utils import timezone

from corpus.fulltext.fetching import fetch_full_texts_of, retry_full_texts
from corpus.fulltext.supplied import attach_paper_file
from corpus.models import Article, Citation, FullText, Paper
from corpus.resolution import resolve_citations
from jobs.models import Queue
from tests.support.papers import ABSTRACT, DOI, paper_jats
from tests.support.pdfs import paper_pdf
from tests.support.replay import Record, Response
from verification.pipeline.checks import work_on

RECORD = Record(pmid="1", doi=DOI, pmcid="PMC1")
OPEN = Response(paper_jats(pmcid="PMC1"))
CLOSED = Response(paper_jats(sections=[]))


@pytest.fixture
def cited(cite, services):
    """Cite papers that the services know, and find their abstracts."""

    def resolve(*records):
        services.hold(*records)
        citations = cite(*(f"https://pubmed.ncbi.nlm.nih.gov/{it.pmid}/" for it in records))
        resolve_citations(citations)
        for service in services.all.values():
            service.requests.clear()
        return Citation.objects.filter(pk__in=[it.pk for it in citations])

    return resolve


def at_pmc(services, reply):
    pubmed = services.pubmed
    pubmed.on("/efetch", lambda it: reply if it.query["db"] == "pmc" else pubmed.as_usual(it))


def days_until_due():
    return round((Paper.objects.get().full_text_due_at - timezone.now()) / timedelta(days=1))


def test_a_worker_fetches_it_once_and_the_check_waits_for_that(cite, services, run_jobs):
    services.hold(RECORD)
    services.europepmc.on("/PMC1/fullTextXML", OPEN)
    [citation] = cite("https://pubmed.ncbi.nlm.nih.gov/1/")
    resolve_citations([citation])

    def is_awaited():
        return any("full_texts" in job.kind for job in work_on(citation.sentence.article))

    assert is_awaited()
    run_jobs(Queue.INTAKE)
    assert not is_awaited()
    full_text = FullText.objects.get()
    assert (full_text.source, full_text.licence, full_text.project) == (
        "europepmc",
        "CC BY 4.0",
        None,
    )
    assert full_text.paper.abstracts.get().source == "pubmed"

    asked = services.request_count
    cite(f"https://doi.org/{DOI}")
    run_jobs(Queue.INTAKE)
    assert services.request_count == asked


@pytest.mark.parametrize(
    "reply",
    [
        Response(status=404),
        Response(status=500),
        Response("<html>"),
        Response(paper_jats(pmcid="2")),
    ],
    ids=["404", "500", "no JATS", "another paper"],
)
def test_pmc_is_asked_for_what_europe_pmc_does_not_give(cited, services, reply):
    citations = cited(RECORD)
    services.europepmc.on("/PMC1/", reply)
    at_pmc(services, OPEN)
    fetch_full_texts_of(citations)
    assert FullText.objects.get().source == "pmc"


def test_closed_papers_that_answer_500_are_asked_for_once_and_rest_no_host(cited, services):
    closed = [Record(pmid=str(n), pmcid=f"PMC{n}") for n in (5, 6, 7)]
    citations = cited(*closed)
    services.europepmc.on("/PMC", Response(status=500))
    at_pmc(services, CLOSED)
    for _ in range(2):
        fetch_full_texts_of(citations)
    assert sum("fullTextXML" in it.path for it in services.europepmc.requests) == 3

    services.europepmc.on("/PMC1/", OPEN)
    fetch_full_texts_of(cited(RECORD))
    assert FullText.objects.get().source == "europepmc"


def test_europe_pmc_is_not_asked_for_one_that_it_calls_closed(cited, services):
    citations = cited(RECORD)
    listed = {"resultList": {"result": [{"pmcid": "PMC1", "isOpenAccess": "N"}]}}
    services.europepmc.on("/search", Response(json.dumps(listed)))
    at_pmc(services, CLOSED)
    fetch_full_texts_of(citations)

    assert [it.path for it in services.europepmc.requests] == ["/search"]
    assert (FullText.objects.count(), days_until_due()) == (0, 30)


def test_an_outage_is_tried_again_soon(cited, services, run_jobs):
    citations = cited(RECORD)
    services.europepmc.on("/PMC1/", *[Response(status=503)] * 3, OPEN)
    at_pmc(services, CLOSED)
    run_jobs(Queue.INTAKE)
    assert (citations.get().state, FullText.objects.count(), days_until_due()) == ("resolved", 0, 0)

    Paper.objects.update(full_text_due_at=timezone.now())
    retry_full_texts.enqueue()
    run_jobs(Queue.INTAKE)
    assert FullText.objects.count() == 1


def test_a_paper_with_no_abstract_takes_that_of_its_full_text(cited, services):
    citations = cited(Record(pmid="1", pmcid="PMC1", abstract=""))
    services.europepmc.on("/PMC1/", OPEN)
    fetch_full_texts_of(citations)
    assert " ".join(map(str, citations.get().abstract.passages.all())) == ABSTRACT


@pytest.mark.parametrize("why", ["offline", "confidential", "attached"])
def test_no_service_is_asked(cited, services, settings, why):
    citations = cited(RECORD)
    settings.OFFLINE = why == "offline"
    Article.objects.update(is_confidential=why == "confidential")
    if why == "attached":
        attach_paper_file(citations.get(), "paper.pdf", paper_pdf())
    fetch_full_texts_of(citations)
    assert (services.request_count, Paper.objects.get().full_text_due_at) == (0, None)
