"""From a reference's words to its paper: in the project, then in Crossref and PubMed."""

import json
from dataclasses import replace

import pytest

from corpus import resolution
from corpus.articles import store_article
from corpus.matching.choosing import choose_paper
from corpus.models import Citation, Paper
from corpus.projects import create_project
from corpus.reading import read_article
from corpus.resolution import due_citations, reopen, resolve_citations
from jobs.models import Job, Queue
from tests.support.references import CLAIM, ENTRY, INVENTED, MILK, TEA, look_up, numbered, shelve
from tests.support.replay import Response

BARE = f"{CLAIM} (Lee et al., 2020)."


@pytest.mark.parametrize("story", [numbered(ENTRY), BARE])
def test_the_projects_own_paper_is_found_with_no_request(project, services, story):
    shelve(project, MILK)
    paper = shelve(project, TEA)
    [citation] = look_up(project, story)
    assert (citation.state, citation.paper, citation.url) == ("resolved", paper, paper.url)
    assert services.request_count == 0


def test_another_projects_paper_is_not_found(project):
    shelve(create_project("Rival desk"), TEA)
    assert look_up(project, numbered(ENTRY))[0].paper is None


def test_a_paper_added_later_finds_the_reference_that_waited(project):
    [citation] = look_up(project, numbered(ENTRY))
    paper = shelve(project, TEA, doi="", pmid="", authors=(), year=None)
    citation.refresh_from_db()
    assert (citation.state, citation.paper) == ("resolved", paper)


def test_author_and_year_may_mean_a_paper_that_the_story_links_to(project, services):
    services.hold(TEA)
    first, link = look_up(project, f"{BARE} It was [a trial](https://pubmed.gov/11).")
    assert first.paper == link.paper == Paper.objects.get()
    assert services.crossref.requests == []


@pytest.mark.parametrize("story", [numbered(ENTRY), BARE])
@pytest.mark.parametrize("service", ["crossref", "pubmed"])
def test_either_service_can_find_it(project, services, service, story):
    services.hold(MILK, TEA, at=[service])
    [citation] = look_up(project, story)
    assert (citation.state, citation.paper.doi, citation.doubt) == ("resolved", TEA.doi, "")


def test_a_reference_with_no_title_is_found_by_volume_and_page(project, services):
    services.hold(TEA, at=["pubmed"])
    services.pubmed.on("/ecitmatch.cgi", lambda request: Response(request.query["bdata"] + "11\n"))
    [citation] = look_up(project, numbered("Lee J, et al. Sleep. 2020;43:11-19."))
    assert citation.paper.pmid == "11"
    assert services.pubmed.requests[0].query["bdata"] == "sleep|2020|43|11|lee|cited|"


def test_the_top_hit_is_not_taken_for_an_invented_reference(project, services):
    services.hold(MILK, TEA)
    [citation] = look_up(project, numbered(INVENTED))
    assert (citation.state, citation.paper, citation.url) == ("not_found", None, "")
    assert citation.doubt == f"Nearest record: Lee et al. (2020). {TEA.title}. Sleep."


@pytest.mark.parametrize(
    ("doi", "doubt"),
    [
        (TEA.doi, ""),
        (MILK.doi, f"Wu (2019). {MILK.title}. The Lancet."),
        ("10.1000/none", "No paper service has a record for DOI 10.1000/none."),
    ],
)
def test_a_doi_must_be_that_of_the_title(project, services, doi, doubt):
    services.hold(MILK, TEA)
    assert look_up(project, numbered(f"{ENTRY} doi:{doi}"))[0].doubt == doubt


@pytest.mark.parametrize(
    ("held", "story", "problem"),
    [
        ([TEA, replace(MILK, authors=TEA.authors, year=2020)], BARE, "Several papers fit"),
        ([TEA], "Volcanoes cool the planet (Lee et al., 2020).", "Author and year alone"),
        ([TEA], f"{CLAIM} (WHO, 2020).", "may be to a report"),
        ([TEA], numbered("The minutes of a meeting"), "may be to a report"),
        ([TEA], numbered(ENTRY).replace("[1]", "[2]"), "no entry with this number"),
        ([TEA], "A study in Sleep found that green tea lengthens sleep.", "mentions a study"),
    ],
)
def test_what_is_unclear_is_neither_guessed_nor_accused(project, services, held, story, problem):
    services.hold(*held)
    citation = look_up(project, story)[0]
    assert (citation.state, citation.paper, citation.doubt) == ("not_found", None, "")
    assert problem in citation.problem


@pytest.mark.parametrize(
    "reply", [Response(status=503), Response(json.dumps({"status": "failed", "message": []}))]
)
def test_a_failing_service_accuses_nobody_and_is_asked_again(project, services, reply):
    services.crossref.on("/", reply)
    [citation] = look_up(project, numbered(ENTRY))
    assert (citation.state, citation.doubt) == ("service_down", "")
    assert citation.retry_at

    services.hold(TEA, at=["pubmed"])
    reopen(Citation.objects.all())
    resolve_citations(Citation.objects.all())
    assert Citation.objects.get().state == "resolved"


def test_offline_it_waits_and_is_sought_once_online(project, services, settings):
    services.hold(TEA)
    settings.OFFLINE = True
    [citation] = look_up(project, numbered(ENTRY))
    assert (citation.state, citation.doubt, services.request_count) == ("offline", "", 0)

    settings.OFFLINE = False
    resolve_citations(due_citations())
    assert Citation.objects.get().state == "resolved"


def test_a_confidential_story_is_matched_within_the_project_alone(project, services):
    services.hold(TEA, MILK)
    paper = shelve(project, MILK)
    story = f"Milk is no use (Wu, 2019). {numbered(ENTRY)}"
    own, other = look_up(project, story, is_confidential=True)
    assert (own.paper, other.state, other.doubt) == (paper, "offline", "")
    assert "confidential" in other.problem
    assert (services.request_count, due_citations().count()) == (0, 0)


def test_a_confidential_paper_is_not_looked_up_for_a_public_story(project, services):
    paper = shelve(project, TEA, passages=())
    Paper.objects.update(is_confidential=True)
    [citation] = look_up(project, numbered(ENTRY))
    assert (citation.paper, services.request_count) == (paper, 0)


def test_a_reference_that_is_cited_twice_is_sought_once(project, services):
    citations = look_up(project, f"It is cheap [1]. {numbered(INVENTED)}")
    assert [bool(each.doubt) for each in citations] == [True, True]
    assert len(services.crossref.requests) == 1


def test_a_slow_search_does_not_undo_a_persons_choice(project, services, reviewer):
    services.hold(TEA)
    store_article(project, read_article(numbered(ENTRY)))
    in_the_workers_hands, chosen = list(Citation.objects.all()), shelve(project, MILK)
    choose_paper(Citation.objects.get(), reviewer, paper=chosen.pk)
    resolve_citations(in_the_workers_hands)
    assert Citation.objects.values_list("paper", "url").get() == (chosen.pk, chosen.url)


def test_a_long_list_is_sought_in_turns(project, services, run_jobs, monkeypatch):
    monkeypatch.setattr(resolution, "REFERENCES_PER_JOB", 2)
    store_article(project, read_article("Tea helps (Lee, 2001; Lee, 2002; Lee, 2003)."))
    run_jobs(Queue.INTAKE)
    assert [each.state for each in Citation.objects.all()] == ["not_found"] * 3
    assert Job.objects.filter(queue=Queue.INTAKE).count() == 2
