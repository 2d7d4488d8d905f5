from dataclasses import replace

import pytest
from django.utils import timezone

from corpus import http, tasks
from corpus.drafts import PaperDraft, PassageDraft
from corpus.library import add_papers, paste_abstract
from corpus.models import Citation, Paper
from corpus.projects import create_project
from corpus.refreshing import refresh_papers
from corpus.resolution import reopen, resolve_citations
from corpus.signals import citations_changed
from tests.support.replay import Record, Response, redirect_to

TEA = Record(pmid="11", doi="10.1000/Tea", pmcid="PMC5", pii="S0000111122003334")
BY_PMID, BY_DOI = "https://pubmed.ncbi.nlm.nih.gov/11/", "https://doi.org/10.1000/tea"


@pytest.fixture
def resolve(cite, services):
    def run(*urls, **options):
        citations = cite(*urls, **options)
        resolve_citations(citations)
        return [Citation.objects.get(pk=citation.pk) for citation in citations]

    return run


def page(**tags):
    metas = "".join(f'<meta name="{name}" content="{value}">' for name, value in tags.items())
    return Response(f"<html><head>{metas}</head><body>A paper</body></html>")


def test_all_urls_of_a_paper_give_one_paper_fetched_once(resolve, services, server):
    services.hold(TEA)
    services.doi.on("/abcd", redirect_to("https://journal.example/doi/10.1000/tea"))
    resolve(BY_PMID)
    urls = [
        BY_DOI,
        "https://pmc.ncbi.nlm.nih.gov/articles/PMC5/",
        "https://doi.org/abcd",
        server.on("/paper/1", page(citation_doi="10.1000/TEA")),
    ]

    citations = resolve(*urls) + resolve(*urls, into=create_project("Another desk"))

    assert {(each.state, each.paper) for each in citations} == {("resolved", Paper.objects.get())}
    assert (services.request_count, len(services.doi.requests), len(server.requests)) == (1, 1, 1)


def test_urls_of_one_paper_in_one_article_share_one_abstract(resolve, services):
    services.hold(TEA)
    first, second = resolve(BY_PMID, BY_DOI)
    assert first.abstract == second.abstract
    assert first.abstract.passages.count() == 2


def test_look_ups_go_in_batches(resolve, services):
    services.hold(*(Record(pmid=str(number)) for number in range(1, 121)))
    citations = resolve(*(f"https://pubmed.gov/{number}" for number in range(1, 121)))
    assert [each.paper.pmid for each in citations] == [str(number) for number in range(1, 121)]
    assert services.request_count == 2


@pytest.mark.parametrize("name", ["europepmc", "crossref", "openalex"])
def test_a_missing_abstract_falls_through_and_the_notice_is_kept(resolve, services, name):
    services.hold(replace(TEA, abstract="", is_retracted=True), at=["pubmed"])
    services.hold(TEA, at=[name])
    [citation] = resolve(BY_PMID)
    assert (citation.abstract.source, citation.paper.notice) == (name, "retracted")


def test_a_pii_goes_to_crossref_for_its_doi_and_back_to_pubmed(resolve, services):
    services.hold(replace(TEA, abstract=""), at=["crossref"])
    services.hold(TEA, at=["pubmed"])
    [citation] = resolve(f"https://www.sciencedirect.com/science/article/pii/{TEA.pii}")
    assert (citation.abstract.source, citation.paper.pmid) == ("pubmed", "11")


def test_a_search_hit_for_another_paper_is_not_taken(resolve, services):
    services.hold(Record(pmid="99", doi="10.1000/other"), at=["pubmed"])
    services.pubmed.on("/esearch", Response('{"esearchresult": {"idlist": ["99"]}}'))
    assert resolve(BY_DOI)[0].state == "not_found"


def test_not_found_and_no_abstract_are_told_apart(resolve, services, server):
    services.hold(replace(TEA, abstract=""))
    blocked = server.on("/blocked", Response(status=403))
    citations = resolve(BY_PMID, "https://pubmed.gov/12", server.on("/bare", page()), blocked)
    assert [each.state for each in citations] == ["no_abstract"] + ["not_found"] * 3
    for citation, cause in zip(citations, ["no service", "PMID 12", "no DOI", "403"], strict=True):
        assert cause in citation.problem
        assert "Paste the abstract" in citation.problem

    asked = services.request_count
    assert resolve(BY_DOI)[0].state == "no_abstract"
    assert services.request_count == asked


def test_a_link_cannot_reach_a_private_address(resolve, server, settings):
    settings.TRUSTED_PRIVATE_HOSTS = []
    [citation] = resolve(server.on("/paper/1", page(citation_doi=TEA.doi)))
    assert (citation.state, server.requests) == ("not_found", [])
    assert "private address" in citation.problem


def test_a_pages_own_abstract_is_the_last_resort_and_is_not_shared(resolve, server, project):
    url = server.on("/paper/1", page(citation_doi=TEA.doi, citation_abstract="Tea cures all."))
    [citation] = resolve(url)
    assert (citation.abstract.source, citation.paper.project) == ("page", project)
    assert resolve(BY_DOI, into=create_project("Another desk"))[0].state == "not_found"


def test_one_projects_library_cannot_redirect_anothers_link(resolve, services, project):
    services.hold(Record(pmid="99", doi="10.1000/other"))
    add_papers(project, [PaperDraft(url=BY_PMID, doi="10.1000/other")])
    assert resolve(BY_PMID)[0].paper.pmid == "99"
    assert resolve(BY_PMID, into=create_project("Another desk"))[0].state == "not_found"


def test_a_dead_service_does_not_hide_anothers_abstract(resolve, services):
    services.hold(TEA)
    services.pubmed.stop()
    assert resolve(BY_PMID)[0].abstract.source == "europepmc"


def test_a_service_that_hangs_costs_one_round_of_retries_in_all(resolve, services, monkeypatch):
    monkeypatch.setattr(http, "SILENCE_SECONDS", 0.1)
    for fake in services.all.values():
        fake.on("/", Response(hangs=True))
    citations = resolve(*(f"https://doi.org/10.1000/{number}" for number in range(50)))
    assert {each.state for each in citations} == {"service_down"}
    assert "OpenAlex did not answer in time." in citations[-1].problem
    assert services.request_count <= 4 * (1 + len(http.RETRY_WAITS))


def test_service_down_is_tried_again_when_its_time_comes(resolve, services, run_jobs):
    services.hold(replace(TEA, abstract=""), at=["pubmed"])
    services.hold(TEA, at=["crossref"])
    services.crossref.on("/", *[Response(status=503)] * 3, services.crossref.as_usual)
    [citation] = resolve(BY_PMID)
    assert (citation.state, citation.paper.title) == ("service_down", TEA.title)

    def retry():
        tasks.retry_citations.enqueue()
        run_jobs("intake")
        return Citation.objects.get().state

    assert retry() == "service_down"
    Citation.objects.update(retry_at=timezone.now())
    assert retry() == "resolved"


def test_offline_citations_are_looked_up_once_online(cite, services, settings, run_jobs):
    services.hold(TEA)
    settings.OFFLINE = True
    cite(BY_PMID)
    run_jobs("intake")
    assert (Citation.objects.get().state, services.request_count) == ("offline", 0)

    settings.OFFLINE = False
    tasks.retry_citations.enqueue()
    run_jobs("intake")
    assert Citation.objects.get().state == "resolved"


def test_a_large_project_is_resolved_piece_by_piece(cite, services, run_jobs, monkeypatch):
    monkeypatch.setattr("corpus.resolution.CITATIONS_PER_JOB", 2)
    cite(*(f"https://pubmed.gov/{number}" for number in range(1, 6)))
    run_jobs("intake")
    assert set(Citation.objects.values_list("state", flat=True)) == {"not_found"}


def test_results_are_announced_as_they_are_ready(transactional_db, project, cite, services, server):
    services.hold(TEA, Record(pmid="12"))
    add_papers(project, [PaperDraft(pmid="1", passages=(PassageDraft("Ours."),))])
    requests_made = {}

    def note(citation_ids, **_):
        for citation in Citation.objects.filter(pk__in=citation_ids, state="resolved"):
            requests_made.setdefault(citation.url, services.request_count + len(server.requests))

    urls = [server.on("/slow", page(citation_pmid="12")), BY_PMID, "https://pubmed.gov/1"]
    citations_changed.connect(note)
    resolve_citations(cite(*urls))
    assert [requests_made[url] for url in urls] == [3, 1, 0]


def test_an_abstract_pasted_during_a_look_up_stands(cite, services):
    [stale] = cite(BY_PMID)
    paste_abstract(Citation.objects.get(), "Ours.")
    Paper.objects.get().keys.all().delete()
    resolve_citations([stale])
    assert Citation.objects.get().abstract.source == "user"


def test_fetching_again_makes_a_new_version_and_keeps_the_old(resolve, services):
    services.hold(TEA)
    [before] = resolve(BY_PMID)
    refresh_papers([before.paper])
    assert Citation.objects.get().abstract == before.abstract

    services.pubmed.records = [replace(TEA, abstract="Tea did nothing.", is_retracted=True)]
    refresh_papers([before.paper])
    after = Citation.objects.get()
    assert (after.abstract.version, after.paper.notice) == (2, "retracted")
    assert before.abstract.passages.count() == 2


def test_a_final_answer_can_be_reopened(resolve, services):
    services.hold(replace(TEA, abstract=""), at=["pubmed"])
    resolve(BY_PMID)
    services.pubmed.records = [TEA]
    assert reopen(Citation.objects.all()) == 1
    resolve_citations(Citation.objects.all())
    assert Citation.objects.get().state == "resolved"
