"""Claims that cite nothing, from an article to people's ratings."""

import json
from pathlib import Path

import pytest
from django.core.management import call_command
from django.urls import reverse
from playwright.sync_api import expect

from annotations.models import Verdict
from corpus.evidence import add_documents
from corpus.models import LibraryDocument, Passage, Project
from jobs.models import Queue
from tests.support.builders import configure
from tests.support.pages import assert_accessible, on_laptop_and_phone
from tests.support.uncited import CLAIM, STORY, detect, find_evidence, make_story
from tests.support.workbench import Workbench

FIXTURES = Path(__file__).parents[2] / "fixtures" / "uncited"
GLACIER = "The Orrin glacier has lost 50 percent of its ice since 1990."
RAIN = "Rainfall in the Orrin valley has increased by 30 percent over the last 20 years."


@pytest.fixture
def library(project):
    add_documents(project, (FIXTURES / "library.csv").read_bytes(), "library.csv")


@pytest.mark.models
@pytest.mark.browser
def test_from_an_article_to_its_verdict_and_on_to_an_annotators_ratings(
    run_jobs, page_of, project, library, reviewer, annotator
):
    page = page_of(reviewer)
    page.goto(reverse("verification:check", args=[project.slug]))
    page.get_by_label("Or a file").set_input_files(FIXTURES / "story.md")
    page.get_by_label("Claims that link to research, and those that cite nothing").check()
    page.get_by_role("button", name="Check it").click()
    page.wait_for_url("**/articles/*/")
    run_jobs(Queue.INTAKE, Queue.CHECKS)
    expect(page.locator(".prose mark.supported")).to_have_text(GLACIER, timeout=60_000)
    refuted = page.locator(".prose mark.unsupported")
    expect(refuted.first).to_be_visible(timeout=60_000)
    # The words that differ are a mark of their own.
    assert "".join(refuted.all_text_contents()) == RAIN
    expect(page.locator(".finding blockquote").first).to_contain_text("Measurements show")
    expect(page.locator(".balance svg")).to_have_class(["supported", "unsupported"])

    bench = Workbench(page_of(annotator), project)
    glacier = Verdict.objects.get(claim__text=GLACIER)
    bench.open("item", glacier.sentence.items.get(kind="spans").pk).has_claims(GLACIER)
    bench.press("y").is_saved()
    bench.open("item", glacier.item_id).shows(glacier.item).says("Orrin glacier survey")
    others = len(glacier.item.passages) - 1
    bench.press("x" + " 1" * others).submit()
    page.reload()
    expect(page.locator(".balance h2")).to_contain_text("Refuted")
    expect(page.locator(".balance tbody tr").first).to_contain_text("+3.00")


@pytest.mark.models
def test_verify_searches_the_projects_libraries_and_leaves_nothing_behind(
    transactional_db, project, library, capsys
):
    def verify(*options):
        call_command("verify", FIXTURES / "story.md", "--claims", "all", "--offline", *options)
        return capsys.readouterr().out

    report = json.loads(verify("--format", "json"))
    found = [(each["text"], each["url"], each["verdict"]) for each in report["claims"]]
    assert found == [(GLACIER, None, "supported"), (RAIN, None, "unsupported")]
    assert report["claims"][0]["evidence"][0]["source"] == "https://survey.example/glacier"
    supports, refutes = (each["contribution"] for each in report["article_verdict"]["claims"])
    assert supports < 0 < refutes
    assert report["article_verdict"]["sum"] == pytest.approx(supports + refutes)

    # The only document given is the article itself.
    assert "found nothing" in verify("--library", str(FIXTURES / "story.md"))
    configure(project, detection_threshold=1)
    assert "ARTICLE" in verify()
    assert "ARTICLE" not in verify("--project", project.name)
    assert (Project.objects.get(), LibraryDocument.objects.count()) == (project, 3)
    assert not Passage.objects.exists()


@pytest.mark.browser
def test_one_key_confirms_or_rejects_and_a_claim_can_be_trimmed(page_of, project, annotator):
    article = make_story(project)
    rejected, trimmed = detect(article, STORY[0]), detect(article)
    missed = detect(article, STORY[2], is_claim=False)
    bench = Workbench(page_of(annotator), project).open().shows(rejected).says("Confirm the claim")
    bench.press("x").shows(trimmed).press("w e e e y").shows(missed)
    bench.says("No claim worth checking").press("y").is_saved().says("3 answers so far")
    claims = Verdict.objects.filter(is_current=True).order_by("sentence")
    assert [each.claim.text for each in claims] == [
        "Orrin glacier has lost half of its ice",
        STORY[2],
    ]


@pytest.mark.browser
@on_laptop_and_phone
def test_a_missed_sentence_is_marked_and_the_pages_are_accessible(
    page_of, project, reviewer, screen
):
    article = make_story(project)
    item = detect(article)
    rating = find_evidence(item, scores=(5, 2), contribution=-1.2)
    find_evidence(detect(article, STORY[0]), scores=("x", 2), contribution=0.5)
    page = page_of(reviewer, **screen)
    page.goto(reverse("verification:article", args=[project.slug, article.pk]))
    expect(page.get_by_role("button", name="Check this")).to_have_count(0)
    page.get_by_label("Mark a missed sentence").check()
    assert_accessible(page)
    page.get_by_role("button", name="Check this").click()
    expect(page.locator(".prose mark")).to_have_text(list(STORY))

    bench = Workbench(page, project)
    bench.open("item", item.pk).has_claims(CLAIM)
    assert_accessible(page)
    bench.open("review", rating.pk).says("retrieved 5 Mar 2024")
    assert_accessible(page)
