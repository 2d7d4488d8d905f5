from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotations.items.imported import UncitedClaim, store_uncited_claims
from corpus.articles import store_article
from corpus.drafts import PaperDraft, PassageDraft
from corpus.evidence import add_documents, documents, outside_services, retrieve
from corpus.evidence.sources import choose_sources
from corpus.models import LibraryDocument, Paper, Passage
from corpus.papers import save_papers
from corpus.projects import create_project
from corpus.reading import read_article
from jobs.errors import UserError
from tests.support.replay import Response
from tests.support.search import web_results, wikipedia_with
from verification.pipeline.scratch import borrow_library, scratch_project

CLAIM = "Lake Orrin has shrunk by a third since 1990."
STORY = f"{CLAIM} Farmers blame the new dam upstream. The council will meet about it in May."
STORY_URL = "https://www.reuters.com/world/orrin"


def paper(text, pmid, **details):
    return PaperDraft("A survey", (PassageDraft(text),), pmid=pmid, **details)


@pytest.fixture
def article(project):
    return store_article(project, read_article(STORY, url=STORY_URL))[0]


def test_a_project_finds_its_own_and_shared_texts_and_no_other_projects(project, shelve, found):
    rival = create_project("Rival")
    shelve("Our lake note.")
    shelve("Their lake note.", to=rival)
    save_papers(project.pk, [paper("Our lake paper.", "1")])
    save_papers(rival.pk, [paper("Their lake paper.", "2")])
    save_papers(None, [paper("A shared lake paper.", "3")])
    assert set(found("lake")) == {"Our lake note.", "Our lake paper.", "A shared lake paper."}


def test_an_abstract_is_found_in_its_newest_version_until_it_is_retracted(project, found):
    save_papers(None, [paper("The lake grew.", "7")])
    [passage] = retrieve(project, "lake").passages
    assert passage.source_url == "https://pubmed.ncbi.nlm.nih.gov/7/"
    save_papers(None, [paper("The lake shrank.", "7")])
    assert found("lake") == ["The lake shrank."]
    Paper.objects.update(notice=Paper.Notice.RETRACTED)
    assert found("lake") == []


def test_a_paper_with_only_a_url_keeps_it(project):
    save_papers(project.pk, [paper("The lake grew.", "", url="https://lakes.example/survey")])
    assert retrieve(project, "lake").passages[0].source_url == "https://lakes.example/survey"


def test_a_row_that_commits_late_with_a_lower_id_is_found(project, shelve, found):
    shelve("First lake.", "Second lake.")
    late = project.library_documents.earliest("pk")
    LibraryDocument.objects.filter(pk=late.pk).delete()
    assert len(found("lake")) == 1
    late.save(force_insert=True)
    assert len(found("lake")) == 2


def test_a_search_of_an_unchanged_library_takes_few_queries(
    shelve, found, django_assert_max_num_queries
):
    shelve(*(f"Lake number {number} shrank." for number in range(600)))
    found("lake")
    with django_assert_max_num_queries(8):
        assert len(found("lake")) == 10


def test_a_second_claim_reads_the_sources_once_and_the_article_not_again(article, shelve, web):
    choose_sources(article.project, ["library"])
    shelve("The lake is smaller.")
    retrieve(article.project, CLAIM, article=article)
    with CaptureQueriesContext(connection) as queries:
        assert retrieve(article.project, "A smaller lake", article=article).passages
    tables = ("corpus_sourcechoice", "corpus_sentence")
    assert [sum(f'FROM "{it}"' in query["sql"] for query in queries) for it in tables] == [1, 0]


def test_workers_that_add_and_search_at_once_store_each_thing_once(transactional_db, project):
    def work(number):
        rows = f"text,url\nLake fact {number}.,{STORY_URL}\nA common lake fact.,{STORY_URL}"
        try:
            add_documents(project, rows.encode(), "rows.csv")
            return [passage.text for passage in retrieve(project, "lake").passages]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(work, range(4)))
    assert all(f"Lake fact {number}." in texts for number, texts in enumerate(results))
    assert project.library_documents.get().size == project.passages.count() == 5


def test_evidence_outlives_its_document_and_goes_with_its_project(project, article, shelve, found):
    shelve("The lake is smaller.")
    claim = {"sentence": article.sentences.first().pk, "fragments": [[0, len(CLAIM)]]}
    passages = retrieve(project, CLAIM).passages
    assert retrieve(project, CLAIM).passages == passages
    [item] = store_uncited_claims(project, [UncitedClaim(claim, passages)])

    documents.remove(project.library_documents.get())
    assert found(CLAIM) == []
    assert [passage.text for passage in item.passages] == ["The lake is smaller."]
    project.delete()
    assert not Passage.objects.exists()


@pytest.mark.parametrize(
    "rows",
    [
        [STORY],
        [f"From our partners. {STORY.upper()} Lake levels are on page 4."],
        [f"{STORY} " + " ".join(f"Lake report number {n} follows below." for n in range(30))],
        STORY.replace(". ", ".|").split("|"),
        [{"text": "Lake Orrin, an earlier draft.", "url": "http://reuters.com/world/orrin/?via=x"}],
        [{"text": "Lake Orrin on a phone.", "url": "https://m.reuters.com/world/orrin/amp"}],
    ],
    ids=["same", "syndicated", "in an anthology", "row by row", "same URL", "AMP"],
)
def test_an_article_is_never_evidence_for_itself(article, shelve, found, rows):
    differing = CLAIM.replace("1990", "1950")
    shelve(*rows, differing)
    assert len(found(CLAIM)) > 1
    assert found(CLAIM, article=article) == [differing]


def test_a_source_that_the_article_quotes_once_is_evidence(project, article, shelve, found):
    shelve(f"We sounded the water at 40 points each spring. {CLAIM} Silt explains little of it.")
    typed = store_article(project, read_article(CLAIM))[0]
    assert found(CLAIM, article=article) == found(CLAIM, article=typed) == [CLAIM]


def test_a_web_search_does_not_give_the_article_or_a_reprint(project, article, web, found):
    choose_sources(project, ["brave"])
    results = {
        f"{STORY_URL}?utm_medium=feed": "A summary of the lake story.",
        "https://forbes.com/wire": "Mar 3, 2026 ... has shrunk by a third ... Farmers blame the",
        "https://nature.com/lakes": "Orrin lost 31% of its area.",
    }
    web.on("/brave", web_results("brave", results))
    assert found(CLAIM, article=article) == ["Orrin lost 31% of its area."]


def test_sources_take_turns_and_give_no_passage_twice(project, shelve, web):
    choose_sources(project, ["library", "wikipedia", "searxng"])
    shelve("The lake is very low.", *(f"The lake was sounded in year {n}." for n in range(20)))
    web.on("/wikipedia", wikipedia_with({"Orrin": "The lake is very low! A lake of some size."}))
    web.on(
        "/searxng", web_results("searxng", {f"https://un.org/{n}": f"UN {n}" for n in range(20)})
    )
    retrieval = retrieve(project, "lake")
    hosts = [passage.source_url[8:10] for passage in retrieval.passages]
    assert hosts == ["", "en", "un", "", "un", "", "un", "", "un", ""]
    assert retrieval.passages[1].text == "A lake of some size."
    assert retrieval.searched == ["Evidence library", "Wikipedia", "SearXNG"]


def test_one_source_failing_leaves_the_others_results(project, shelve, web):
    shelve("The lake is low.")
    web.on("/wikipedia", Response(status=429))
    retrieval = retrieve(project, "lake")
    assert (len(retrieval.passages), retrieval.searched) == (1, ["Evidence library"])
    assert "FACTCHECK_CONTACT_EMAIL" in retrieval.failures[0]


def test_an_empty_library_was_not_searched(project):
    retrieval = retrieve(project, CLAIM)
    assert (retrieval.passages, retrieval.failures, retrieval.searched) == ([], [], [])


def test_nothing_is_sent_from_the_demo_or_offline(project, web, settings):
    demo = create_project("Demo", is_demo=True)
    assert outside_services(project) == ["Wikipedia"]
    assert outside_services(demo) == outside_services(project, offline=True) == []
    with pytest.raises(UserError, match="demo"):
        choose_sources(demo, ["wikipedia"])
    retrieve(demo, CLAIM)
    retrieve(project, CLAIM, offline=True)
    settings.OFFLINE = True
    assert (retrieve(project, CLAIM).failures, outside_services(project)) == ([], [])
    assert web.requests == []


def test_tests_that_go_online_have_no_search_service_unless_they_bring_one(project, server):
    assert outside_services(project) == []


def test_a_source_whose_key_was_taken_away_is_a_failure(project, web, settings):
    choose_sources(project, ["brave"])
    settings.BRAVE_API_KEY = ""
    assert "Set FACTCHECK_BRAVE_API_KEY" in retrieve(project, CLAIM).failures[0]
    with pytest.raises(UserError, match="Set FACTCHECK_BRAVE_API_KEY"):
        choose_sources(project, ["brave"])


@pytest.mark.parametrize("ending", [".", ", the bulletin says."])
@pytest.mark.parametrize("more", ["", " Clinics are busy this winter. The queues grow longer."])
def test_a_row_that_states_the_claim_word_for_word_is_evidence(
    project, shelve, found, ending, more
):
    shelve(row := "Smoking causes lung cancer.")
    claim = row.replace(".", ending)
    article = store_article(project, read_article(claim + more))[0]
    assert found(claim, article=article) == [row]


def test_verify_searches_the_libraries_of_others_and_copies_nothing(project, shelve, found):
    shelve("Our lake note.")
    save_papers(project.pk, [paper("Our lake paper.", "1")])
    with scratch_project() as scratch:
        assert found("lake", scratch) == []
        borrow_library(scratch, project)
        assert set(found("lake", scratch)) == {"Our lake note.", "Our lake paper."}
        assert (LibraryDocument.objects.count(), Paper.objects.count()) == (1, 1)
