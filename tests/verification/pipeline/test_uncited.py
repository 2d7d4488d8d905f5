import csv
import json
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from annotations.items.searches import record_evidence
from annotations.models import Item, Search, Verdict
from annotations.review.items import review
from annotations.review.verdicts import rule
from corpus.evidence import add_documents
from corpus.evidence.sources import choose_sources
from corpus.models import Article, Citation, Sentence
from corpus.resolution import due_citations
from jobs.models import Job, Queue
from ml.judging.uncited import best_accepted
from ml.records import EvidencePrediction, LabelPrediction
from tests.support.builders import answer, configure, ratings, spans, suggest
from tests.support.queue import next_item
from tests.support.replay import Response, server
from tests.support.uncited import (
    CLAIM,
    EVIDENCE,
    STORY,
    detect,
    find_evidence,
    make_story,
    search_of,
    verdict_of,
)
from verification import tasks
from verification.pipeline import checks
from verification.pipeline.detection import (
    Detection,
    is_sampled,
    record_detections,
    unclaimed,
    unread_sentences,
)
from verification.registry import versions
from verification.reports.article_verdict import article_verdict
from verification.reports.findings import finding
from verification.reports.printing import article_report

__all__ = ["server"]

LINKED = (
    "<p>Oats ease cramp. The study appeared in "
    f'<a href="https://pubmed.ncbi.nlm.nih.gov/101/">Oat Notes</a>. {CLAIM}</p>'
)


@pytest.fixture
def client(client_of, reviewer):
    return client_of(reviewer)


@pytest.fixture
def check(project, client):
    url = reverse("verification:check", args=[project.slug])
    return lambda **fields: client.post(url, fields, follow=True).content.decode()


@pytest.fixture
def engine(server, settings, project):
    """A web search that the project has turned on beside its library."""
    settings.SEARXNG_URL = server.url
    choose_sources(project, ["library", "searxng"])
    return server


def page_of_article(client, article):
    url = reverse("verification:article", args=[article.project.slug, article.pk])
    return client.get(url).content.decode()


def unread(project):
    return [each.text for each in unread_sentences(project)]


@pytest.mark.parametrize(
    ("of_project", "of_check", "links", "sentences"),
    [("cited", "", 1, 0), ("all", "", 1, 2), ("cited", "uncited", 0, 2), ("all", "cited", 1, 0)],
)
def test_a_check_follows_the_project_unless_it_chooses(
    run_jobs, project, check, of_project, of_check, links, sentences
):
    configure(project, claims=of_project)
    check(text=LINKED, claims=of_check)
    assert (project.items.count(), due_citations().count()) == (links, links)
    assert Sentence.objects.filter(needs_detection=True).count() == sentences


def test_checking_an_article_again_adds_the_other_kind_of_claim(run_jobs, project, check):
    assert "Check its links too" in check(text=LINKED, claims="uncited")
    check(text=LINKED, claims="cited")
    assert Article.objects.get().claims == "all"
    assert project.items.get().citation == Citation.objects.get()


def test_an_article_with_no_links_offers_to_check_its_uncited_claims(project, client, check):
    assert "Check its uncited claims" in check(text=CLAIM)
    assert unread(project) == []
    client.post(reverse("verification:check_all", args=[project.slug, Article.objects.get().pk]))
    assert unread(project) == [CLAIM]


def test_detection_waits_for_the_links_and_leaves_their_claims_alone(run_jobs, project, check):
    check(text=LINKED, claims="all")
    assert unread(project) == []
    link = project.items.get()
    suggest(link, spans(link, "Oats ease cramp"))
    assert [each.text for each in unclaimed(list(unread_sentences(project)))] == [CLAIM]


def test_a_tenth_of_the_other_sentences_is_put_to_annotators_with_no_verdict(project):
    texts = [f"What a day number {number} was." for number in range(300)]
    sentences = list(make_story(project, texts).sentences.all())
    found = [Detection(each, {"claims": [], "no_paper": False}, 0.8) for each in sentences]
    record_detections(project, "detector 1", sentences, found)
    asked = [item.sentence.text for item in project.items.filter(state="open").order_by("pk")]
    assert asked == list(filter(is_sampled, texts))
    assert 15 < len(asked) < 45
    assert unread(project) == []
    assert not Verdict.objects.exists()


def test_a_typed_claim_is_one_sentence_and_needs_no_detector(project, check):
    typed = "Ice melts. <b>Always</b>."
    for _ in range(2):
        page = check(claim=typed)
        assert "&lt;b&gt;Always" in page
        assert "Article verdict" not in page
    assert Search.objects.get().claim.text == typed
    assert (project.items.get().state, project.items.get().basis) == ("settled", "reviewer")
    assert unclaimed(list(unread_sentences(project))) == []


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"claim": "?!"}, "no words"), ({"claim": CLAIM, "text": CLAIM}, "both text and a claim")],
)
def test_a_claim_that_cannot_be_checked_is_refused(check, fields, cause):
    assert cause in check(**fields)
    assert not Article.objects.exists()


def test_a_missed_sentence_can_be_marked_whatever_the_detector_said(project, client):
    item = detect(make_story(project), is_claim=False)
    mark = reverse("verification:mark_claim", args=[project.slug, item.sentence_id])
    assert mark in page_of_article(client, item.sentence.article)
    assert mark not in client.post(mark, follow=True).content.decode()
    assert search_of(item).claim.text == CLAIM


def test_the_check_page_names_the_outside_services(project, client, engine):
    url = reverse("verification:check", args=[project.slug])
    assert "is sent to SearXNG" in client.get(url).content.decode()
    choose_sources(project, ["library"])
    assert "sent to no outside service" in client.get(url).content.decode()


def test_with_nowhere_to_search_a_claim_is_unchecked_until_tried_again(run_jobs, project, client):
    item = detect(article := make_story(project))
    run_jobs(Queue.INTAKE)
    assert (verdict_of(item).label, verdict_of(item).reason) == ("unchecked", "no_sources")
    assert "Add documents to the evidence library" in page_of_article(client, article)
    assert checks.progress_of(article)[:2] == (False, True)

    add_documents(project, " ".join(EVIDENCE).encode(), "survey.txt")
    checks.try_again(article)
    assert checks.progress_of(article).is_pending
    run_jobs(Queue.INTAKE)
    assert len(search_of(item).candidates) == len(EVIDENCE)


def test_a_failed_search_is_unchecked_and_is_retried_when_its_time_comes(run_jobs, project, engine):
    engine.on("/search", Response(status=403), Response(json.dumps({"results": []})))
    item = detect(make_story(project))
    run_jobs(Queue.INTAKE)
    assert (verdict_of(item).label, verdict_of(item).reason) == ("unchecked", "search_failed")
    assert "Add json to search.formats" in finding(verdict_of(item)).explanation

    tasks.catch_up.function(None)
    run_jobs(Queue.INTAKE)
    assert len(engine.requests) == 1
    Search.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    tasks.catch_up.function(None)
    run_jobs(Queue.INTAKE)
    assert (verdict_of(item).label, verdict_of(item).reason) == ("unsupported", "unrelated")


@pytest.mark.parametrize(
    ("status", "reason"), [(200, "unrelated"), (403, "search_failed")], ids=["up", "down"]
)
def test_no_evidence_is_a_verdict_only_if_every_source_answered(
    run_jobs, project, engine, annotator, status, reason
):
    engine.on("/search", Response(json.dumps({"results": []}), status))
    add_documents(project, EVIDENCE[1].encode(), "survey.txt")
    item = detect(article := make_story(project))
    answer(item, annotator, spans(item, CLAIM))
    run_jobs(Queue.INTAKE)
    record_evidence("selector 1", [(search_of(item), [])])
    assert verdict_of(item).reason == reason
    assert next_item(project, annotator) is None
    assert checks.progress_of(article).can_try_again


def test_a_source_that_failed_is_named_beside_the_evidence_of_the_others(project, client):
    item = detect(article := make_story(project))
    find_evidence(item, failures=["Wikipedia did not answer."], scores=(5, 2))
    assert verdict_of(item).label == "supported"
    assert "may be missing. Wikipedia did not answer." in page_of_article(client, article)


def test_lost_detection_and_selection_are_caught_up(run_jobs, project):
    add_documents(project, EVIDENCE[0].encode(), "survey.txt")
    article = make_story(project)
    for lose_work in (lambda: None, lambda: (detect(article), run_jobs(Queue.INTAKE))):
        lose_work()
        Job.objects.all().delete()
        tasks.catch_up.function(None)
        assert tasks.run_pipeline.latest(project_id=project.pk).state == Job.State.QUEUED
    assert not Item.objects.filter(needs_suggestion=True).exists()


def test_a_new_detector_reads_again_what_people_have_not_settled(project, owner, make_version):
    item = detect(make_story(project))
    versions.activate(make_version(project), project, owner)
    assert not project.items.filter(needs_suggestion=True).exists()
    versions.activate(make_version(project, "checkworthy-cpu"), project, owner)
    assert project.items.get(needs_suggestion=True) == item
    assert [each.text for each in unclaimed(list(unread_sentences(project)))] == list(STORY[::2])


def test_the_best_five_that_the_selector_accepts_are_kept():
    chances = [0.6, 0.2, 0.9, 0.7, 0.8, 0.65, 0.95]
    judged = (LabelPrediction("YES" if it > 0.5 else "NO", {"YES": it}) for it in chances)
    assert best_accepted("abcdefg", EvidencePrediction(tuple(judged), {})) == list("gcedf")
    assert best_accepted("a", EvidencePrediction((LabelPrediction("NO", {"YES": 0.4}),), {})) == []


def test_the_article_verdict_is_the_sum_and_people_replace_the_models_terms(project, reviewer):
    article = make_story(project)
    assert article_verdict(article) is None
    first, second, _ = (detect(article, text) for text in STORY)
    rating = find_evidence(first, scores=(5, 5), contribution=-2.5)
    find_evidence(second, scores=("x", 3), contribution=1.0)

    def weighed():
        record = article_verdict(article).as_record()
        return record["label"], record["sum"], [each["contribution"] for each in record["claims"]]

    assert weighed() == ("SUPPORTS", -1.5, [-2.5, 1.0, None])
    assert "leaves out 1 unchecked" in article_verdict(article).summary
    review(rating, reviewer, ratings("x", "x"))
    assert weighed() == ("REFUTES", 7.0, [6.0, 1.0, None])
    review(rating, reviewer, ratings(4, 3))
    rule(verdict_of(second), reviewer, outcome="supported")
    assert weighed() == ("SUPPORTS", -3.0, [0.0, -3.0, None])
    rule(verdict_of(second), reviewer, outcome="unrelated")
    assert weighed() == ("NOT_ENOUGH_INFO", 0.0, [0.0, 0.0, None])


def test_the_html_and_csv_of_a_check_give_each_claims_contribution(project):
    article = make_story(project)
    first, second, _ = (detect(article, text) for text in STORY)
    find_evidence(first, scores=(5, 5), contribution=-2.5)
    find_evidence(second, scores=("x", 3), contribution=1.0)
    page, table = (b"".join(article_report(article, name)).decode() for name in ("html", "csv"))
    assert article_verdict(article).summary in page
    assert f"<td>{CLAIM}</td><td>+1.00</td>" in page
    assert "<th>-1.50</th>" in page
    assert [row["contribution"] for row in csv.DictReader(table.splitlines())] == [
        "-2.5",
        "1.0",
        "",
    ]


@pytest.mark.parametrize(
    ("scores", "contribution", "explained"),
    [
        ((5, 5), -2.0, ""),
        ((5, "x"), -0.4, "(1 uncertain). An uncertain claim weighs too"),
        ((1, 2), 0.0, "(1 unsupported). A claim that is unsupported but not contradicted"),
    ],
)
def test_an_article_verdict_says_why_it_differs_from_its_claims(
    project, client, scores, contribution, explained
):
    find_evidence(detect(article := make_story(project)), scores=scores, contribution=contribution)
    page = page_of_article(client, article)
    assert explained in page
    assert ("adding their weights" in page) == bool(explained)


@pytest.mark.parametrize(("contribution", "shown"), [(0.0, "0"), (0.003, "+0.003"), (-1, "-1.00")])
def test_a_weight_is_never_printed_as_a_signed_zero(project, contribution, shown):
    find_evidence(detect(article := make_story(project)), scores=(5, 3), contribution=contribution)
    assert f" {shown}  in all" in b"".join(article_report(article, "text")).decode()
