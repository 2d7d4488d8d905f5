import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse

from annotations.models import Item, Verdict
from corpus import library
from corpus.articles import store_articles
from corpus.drafts import ArticleDraft, Link, SentenceDraft
from corpus.models import Article, Citation
from jobs.models import Job, Queue
from tests.support.builders import make_article
from verification import tasks
from verification.models import WaitingCheck
from verification.registry import serving

HTML = (
    '<p>According to <a href="https://pubmed.ncbi.nlm.nih.gov/101/">a trial</a>, '
    "a walk after dinner lowers blood sugar.</p>"
)
ABSTRACT = "We enrolled 200 adults. A walk after dinner lowers blood sugar."


@pytest.fixture
def check(project, reviewer, client_of):
    client = client_of(reviewer)
    url = reverse("verification:check", args=[project.slug])
    return lambda **fields: client.post(url, fields, follow=True)


def text_of(response):
    return response.content.decode()


@pytest.mark.models
def test_a_link_with_no_abstract_says_why_and_takes_a_pasted_one(run_jobs, project, check):
    page = check(text=HTML)
    assert "data-busy" in text_of(page)
    assert "No worker is running" in text_of(page)

    run_jobs(Queue.INTAKE, Queue.CHECKS)
    page = page.client.get(page.request["PATH_INFO"])
    verdict = Verdict.objects.get(is_current=True)
    assert (verdict.label, verdict.reason) == ("unchecked", "offline")
    assert "Paste the abstract" in text_of(page)
    assert "data-busy" not in text_of(page)

    paste = reverse("verification:add_abstract", args=[project.slug, verdict.citation_id])
    assert "abstract is empty" in text_of(page.client.post(paste, {"abstract": " "}))
    page.client.post(paste, {"abstract": ABSTRACT})
    run_jobs(Queue.CHECKS)
    verdict.refresh_from_db()
    assert (verdict.label, verdict.basis) == ("supported", "model")
    assert verdict.passage.text == "A walk after dinner lowers blood sugar."
    assert verdict.model_version.startswith("judge-starter@")


@pytest.mark.models
def test_a_sentence_that_only_names_the_journal_gets_its_neighbours_claim(run_jobs, project):
    sentences = ["Eating oats lowers blood pressure.", "The study was published in [Heart Notes]."]
    make_article(project, sentences)
    run_jobs(Queue.CHECKS)
    claim = Verdict.objects.get(is_current=True).claim
    assert claim.sentence.text == sentences[0]
    assert "oats lowers blood pressure" in claim.text


@pytest.mark.models
def test_a_model_that_cannot_be_loaded_is_named_and_nothing_is_lost(
    run_jobs, project, check, settings, tmp_path, monkeypatch
):
    monkeypatch.setattr(serving, "_warm", type(serving._warm)())
    settings.ENCODERS_DIR = tmp_path
    page = check(text=HTML)
    run_jobs(Queue.INTAKE, Queue.CHECKS)
    page = page.client.get(page.request["PATH_INFO"])
    assert "is not in your encoders folder" in text_of(page)

    again = reverse("verification:try_again", args=[project.slug, Article.objects.get().pk])
    assert again in text_of(page)
    page.client.post(again)
    assert tasks.run_pipeline.latest(project_id=project.pk).state == Job.State.QUEUED
    assert Item.objects.get().needs_suggestion


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not text")]
)
def test_an_unreadable_file_is_refused_with_its_cause(check, content, cause):
    assert cause in text_of(check(file=SimpleUploadedFile("story.html", content)))
    assert not Article.objects.exists()


def test_an_article_without_research_links_is_kept_and_a_link_can_be_checked_anyway(project, check):
    page = check(text='<p>Oats ease cramp, <a href="https://blog.example/oats">we hear</a>.</p>')
    assert "no links to research" in text_of(page)
    sentence = Article.objects.get().sentences.get()
    start = sentence.other_links[0][0]
    page.client.post(reverse("verification:check_link", args=[project.slug, sentence.pk, start]))
    assert Citation.objects.get().anchor == "we hear"


def test_an_address_that_cannot_be_fetched_says_why(run_jobs, check):
    page = check(text=" https://news.example/story ")
    run_jobs(Queue.INTAKE)
    page = page.client.get(page.request["PATH_INFO"])
    assert "Paste its text instead" in text_of(page)
    assert "notice error" in text_of(page)


def test_a_check_that_is_sent_again_finishes_what_a_crash_cut_short(run_jobs, project, check):
    check(text=HTML)
    Verdict.objects.all().delete()
    Item.objects.all().delete()
    Job.objects.all().delete()
    assert "data-busy" in text_of(check(text=HTML))
    assert Item.objects.get().needs_suggestion
    assert tasks.run_pipeline.latest(project_id=project.pk).state == Job.State.QUEUED


def test_an_article_that_never_heard_of_its_new_version_is_retired(run_jobs, project):
    make_article(project)
    old = Article.objects.get()
    make_article(project, ["Plums ease cramp, says [a trial]."])
    Article.objects.filter(pk=old.pk).update(replaced_by=Article.objects.latest("pk"))
    tasks.catch_up.function(None)
    assert [item.state for item in Item.objects.order_by("pk")] == ["retired", "open"]


def test_work_whose_signal_was_lost_is_caught_up(run_jobs, project):
    make_article(project)
    Verdict.objects.all().delete()
    Item.objects.all().delete()
    Job.objects.all().delete()
    tasks.catch_up.function(None)
    assert Item.objects.get().needs_suggestion
    assert tasks.run_pipeline.latest(project_id=project.pk).state == Job.State.QUEUED


def papers_file(count):
    rows = "".join(f"{101 + number},{ABSTRACT}\n" for number in range(count))
    return SimpleUploadedFile("papers.csv", f"pmid,abstract\n{rows}".encode())


@pytest.mark.parametrize("given", [{"text": HTML}, {"claim": "Walking lowers blood sugar."}])
def test_a_worker_adds_many_papers_in_short_batches_before_the_article(
    run_jobs, project, check, monkeypatch, given
):
    pauses = []
    monkeypatch.setattr(
        library,
        "let_writers_in",
        lambda: pauses.append((connection.in_atomic_block, project.papers.count())),
    )
    page = check(**given, papers=papers_file(501))
    assert "Adding your papers" in page.text
    assert not project.papers.exists()

    run_jobs(Queue.INTAKE)
    assert (pauses, project.papers.count()) == ([(False, 500)], 501)
    onward = page.client.get(page.request["PATH_INFO"]).url
    assert onward == reverse("verification:article", args=[project.slug, Article.objects.get().pk])
    assert [each.state for each in Citation.objects.all()] == ["resolved"] * ("text" in given)
    assert project.verdicts.filter(is_current=True).count() == 1
    assert not WaitingCheck.objects.exists()


def test_a_check_costs_the_same_in_a_larger_project(transactional_db, project, reviewer, client_of):
    client, url = client_of(reviewer), reverse("verification:check", args=[project.slug])

    def cost(number):
        """Python's calls and, on SQLite, the steps of its virtual machine."""
        calls, steps = [], []
        text, papers = HTML.replace("dinner", f"meal {number}"), papers_file(1)
        watch = getattr(connection.connection, "set_progress_handler", lambda *_: None)
        watch(lambda: steps.append(1), 1)
        sys.setprofile(lambda frame, *_: calls.append(frame.f_code.co_name == "link_key"))
        try:
            assert client.post(url, {"text": text, "papers": papers}).status_code == 302
        finally:
            sys.setprofile(None)
            watch(None, 1)
        return sum(calls), len(steps)

    def grow(numbers):
        links = (Link(0, 3, "https://blog.example/tea"), Link(4, 6, "https://pubmed.gov/7"))
        store_articles(
            project, [ArticleDraft((SentenceDraft(f"Tea is {n}.", links),)) for n in numbers]
        )

    cost(0)
    grow(range(5))
    # The least of two, since the search index merges its parts on some writes.
    keys, steps = min(cost(1), cost(2))
    grow(range(5, 305))
    more_keys, more_steps = min(cost(3), cost(4))
    assert more_keys == keys > 0
    # One step for each further article would be a scan.
    assert more_steps < steps + 300
