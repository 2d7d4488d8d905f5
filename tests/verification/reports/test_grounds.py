"""What pages and exports say of a verdict is what it rested on."""

import json

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from annotations.items.searches import record_evidence, record_retrieval
from annotations.items.sync import sync_citations
from annotations.review.verdicts import NO_PASSAGE, rule
from corpus.evidence import add_documents
from corpus.library import paste_abstract
from corpus.projects import create_project
from jobs.models import Queue
from tests.support import uncited
from tests.support.builders import (
    CLAIM,
    PASSAGES,
    answer,
    make_span_item,
    rating_item,
    ratings,
    suggest,
)
from tests.support.files import answers_in, exported, load
from tests.support.pages import assert_accessible
from verification.pipeline.checks import check_claim, progress_of
from verification.pipeline.steps import searches_to_select
from verification.reports.findings import finding
from verification.reports.formats import WRITERS
from verification.reports.queries import current_verdicts
from verification.reports.report import Report
from verification.tasks import gather_evidence

AGAINST = "Coffee raised the risk of gout."
GREW = "The Orrin glacier has gained ice since 1990."


def found_in(project):
    return finding(current_verdicts(project).get())


def written(project, format_name):
    chunks = WRITERS[format_name].write(Report("", current_verdicts(project)))
    return " ".join(b"".join(chunks).decode().split())


def paste(link, text, *scores):
    paste_abstract(link.citation, text)
    sync_citations([link.citation_id])
    suggest(rating_item(link), ratings(*scores))


def test_a_ruling_without_an_abstract_is_sent_back_by_one_that_contradicts_it(project, reviewer):
    link = make_span_item(project, suggested=CLAIM, passages=None)
    rule(found_in(project).verdict, reviewer, outcome="supported")
    paste(link, "Coffee was popular.", 2)
    assert "without evidence here" in written(project, "claimreview")

    paste(link, AGAINST, "x")
    found = found_in(project)
    assert (found.verdict.label, found.is_confirmed) == ("supported", False)
    assert (found.verdict.review_cause, found.evidence[0].stance) == ("sent_back", "REFUTES")
    assert found.verdict.history.last().author == "New evidence"
    assert json.loads(written(project, "claimreview")) == []
    for format_name in ("text", "html", "json", "csv"):
        assert "ruled this supported, without evidence here" in written(project, format_name)
        assert "Supported by" not in written(project, format_name)
    assert all(AGAINST in written(project, each) for each in ("text", "html", "json"))

    load(copy := create_project("Copy"), exported(project, "jsonl"), "project.jsonl")
    for key in ("explanation", "opposing_passage", "needs_review"):
        assert found_in(copy).as_record()[key] == found.as_record()[key]

    rule(found.verdict, reviewer)
    sync_citations([link.citation_id])
    assert "named no passage of the cited abstract" in written(project, "claimreview")


def test_a_ruling_keeps_its_passage_when_the_abstract_is_replaced(project, reviewer):
    link = make_span_item(project, suggested=CLAIM)
    suggest(rating_item(link), ratings(1, 5, 1))
    rule(found_in(project).verdict, reviewer)
    for text, score, cause in [(AGAINST, "x", "sent_back"), ("Coffee helped.", 5, "")]:
        paste(link, text, score)
        found = found_in(project)
        assert found.explanation == "Supported by an earlier version of the cited abstract."
        assert (found.deciding.passage.text, found.verdict.review_cause) == (PASSAGES[1], cause)


@pytest.mark.parametrize(("passage", "deciding"), [(None, None), (NO_PASSAGE, None), (1, 1)])
def test_an_override_relabels_no_passage(project, reviewer, passage, deciding):
    suggest(rating_item(make_span_item(project, suggested=CLAIM)), ratings(1, "x", 1))
    before = found_in(project)
    rule(before.verdict, reviewer, outcome="supported", passage=passage)
    found = found_in(project)
    assert [each.stance for each in found.evidence] == [each.stance for each in before.evidence]
    assert found.deciding == (deciding and found.evidence[deciding])
    assert ("named no passage" in found.explanation) == (deciding is None)


def test_an_override_of_a_claim_with_nothing_found_names_no_evidence(project, reviewer):
    detection = uncited.detect(uncited.make_story(project))
    record_retrieval(uncited.search_of(detection), [], [], was_answered=True)
    rule(found_in(project).verdict, reviewer, outcome="supported")
    said = found_in(project).explanation
    assert said == "A reviewer ruled this supported, without evidence here."


@pytest.fixture
def search(project, run_jobs):
    """Run the waiting search of the library, and keep and score all that it finds."""

    def run():
        run_jobs(Queue.INTAKE)
        for each in searches_to_select():
            passages = list(project.passages.filter(pk__in=each.candidates).order_by("pk"))
            record_evidence("selector 1", [(each, passages)])
        item = project.items.filter(kind="rating").latest("pk")
        return suggest(item, ratings(*("x" if it == GREW else 5 for it in item.passage_texts)))

    add_documents(project, uncited.EVIDENCE[0].encode(), "survey.txt")
    return run


def test_a_claim_that_is_typed_again_is_searched_for_again(project, reviewer, search):
    article = check_claim(project, reviewer, uncited.CLAIM)
    first = search()
    check_claim(project, reviewer, uncited.CLAIM)
    assert gather_evidence.name in [job.kind for job in progress_of(article).jobs]
    assert (search(), found_in(project).verdict.label) == (first, "supported")

    add_documents(project, GREW.encode(), "news.txt")
    check_claim(project, reviewer, uncited.CLAIM)
    assert search() != first
    assert found_in(project).verdict.reason == "disputed"
    assert gather_evidence.name not in [job.kind for job in progress_of(article).jobs]


@pytest.mark.browser
def test_a_rated_claim_is_searched_for_again_only_on_request(
    page_of, project, reviewer, annotator, search
):
    check_claim(project, reviewer, uncited.CLAIM)
    answer(first := search(), annotator, ratings(5))
    add_documents(project, GREW.encode(), "news.txt")
    page = page_of(reviewer)
    page.goto(reverse("verification:check", args=[project.slug]))
    page.get_by_label("Or just one claim").fill(uncited.CLAIM)
    page.get_by_role("button", name="Check it").click()
    expect(page.get_by_text("This was checked before")).to_be_visible()
    assert search() == first

    page.get_by_role("button", name="Search again").click()
    card = page.locator("#claim-1")
    expect(card).to_contain_text("A new search is under way")
    search()
    page.reload()
    expect(card).to_contain_text("Supported by the evidence found earlier")
    expect(card.locator("blockquote", has_text="New evidence")).to_contain_text(GREW)
    assert_accessible(page)
    load(copy := create_project("Copy"), exported(project, "jsonl"), "project.jsonl")
    assert answers_in(copy).get(item__kind="rating").item.passage_texts == first.passage_texts
    assert found_in(copy).as_record()["opposing_passage"] == GREW

    card.get_by_text("Override, or add a note").click()
    card.get_by_label("Deciding passage").select_option(label="None")
    card.get_by_role("button", name="Save the verdict").click()
    expect(card).to_contain_text("ruled this supported, and named no passage")
    expect(card.locator(".passages li", has_text=GREW)).to_contain_text("contradicts")


def test_a_script_searches_again_once_and_only_for_an_uncited_claim(project, reviewer, client_of):
    def ask(verdict):
        url = reverse("api:claims-search", args=[project.slug, verdict.pk])
        return client_of(reviewer).post(url).status_code, project.searches.values().get()

    detection = uncited.detect(uncited.make_story(project))
    uncited.find_evidence(detection, scores=(5, 1))
    status, search = ask(uncited.verdict_of(detection))
    assert (status, search["state"]) == (202, "again")
    assert ask(uncited.verdict_of(detection)) == (202, search)
    assert ask(make_span_item(project).citation.verdicts.get()) == (409, search)
