from io import BytesIO

import pytest
from django.urls import reverse
from openpyxl import load_workbook
from playwright.sync_api import expect

from corpus.models import Citation
from tests.support.builders import (
    CLAIM,
    PASSAGES,
    flagged,
    make_span_item,
    rating_item,
    ratings,
    spans,
    suggest,
)
from tests.support.pages import assert_accessible, on_laptop_and_phone
from verification.models import TrainingRun

pytestmark = pytest.mark.browser


@on_laptop_and_phone
def test_pages_are_accessible(page_of, project, owner, make_version, screen):
    for scores in [(1, 5, 1), (1, 3, 1), (1, 1, 1)]:
        item = make_span_item(project, suggested=CLAIM)
        suggest(rating_item(item), ratings(*scores))
    version = make_version(project)
    run = TrainingRun.objects.create(
        task="spans",
        stored_recipe=version.card["recipe"],
        project=project,
        version=version,
        curve=[{"stage": "train", "epoch": 1, "loss": 2.5, "dev": 0.5}],
    )
    page = page_of(owner, **screen)
    for route, *arguments in [
        ("home",),
        ("verification:check", project.slug),
        ("verification:article", project.slug, item.sentence.article_id),
        ("verification:add_about", project.slug, item.sentence.article_id),
        ("verification:articles", project.slug),
        ("verification:report", project.slug),
        ("admin:verification_trainingrun_add",),
        ("admin:verification_trainingrun_change", run.pk),
        ("admin:verification_modelversion_change", version.pk),
    ]:
        assert page.goto(reverse(route, args=arguments)).ok
        assert_accessible(page)


def test_results_appear_without_a_reload(page_of, project, reviewer):
    item = make_span_item(project)
    page = page_of(reviewer)
    page.goto(reverse("verification:article", args=[project.slug, item.sentence.article_id]))
    expect(page.get_by_text("Not checked yet")).to_be_visible()
    suggest(item, spans(item, CLAIM))
    expect(page.locator("mark")).to_have_text(CLAIM, timeout=60_000)
    page.get_by_text("The whole abstract").click()
    suggest(rating_item(item), ratings(1, 5, 1))
    expect(page.locator(".passages .deciding")).to_be_visible(timeout=60_000)


def test_pasted_rich_text_keeps_its_links(page_of, project, reviewer):
    page = page_of(reviewer)
    page.goto(reverse("verification:check", args=[project.slug]))
    page.get_by_label("Address, HTML or text").evaluate(
        """(field) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", "Oats ease cramp.");
            clipboardData.setData(
                "text/html",
                '<p class="x">Oats <a href="https://pubmed.gov/7"><b>ease</b></a> cramp.</p>',
            );
            field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
        }"""
    )
    page.get_by_role("button", name="Check it").click()
    page.wait_for_url("**/articles/*/")
    citation = Citation.objects.get()
    assert (citation.sentence.text, citation.anchor) == ("Oats ease cramp.", "ease")


def test_a_reviewer_goes_from_the_list_through_an_override_to_each_export(
    page_of, project, reviewer
):
    for claim, content in [
        ("Oats ease cramp", flagged(ratings(1, 5, 1), "animal_study")),
        ("Tea is calming", ratings(1, 3, 1)),
    ]:
        item = make_span_item(project, [f"{claim}, [a study] found."], suggested=claim)
        suggest(rating_item(item), content)
    page = page_of(reviewer)
    report = reverse("verification:report", args=[project.slug])
    page.goto(f"{report}?article={item.sentence.article_id}")
    page.get_by_role("link", name="1 uncertain").click()
    expect(page.locator(".report > li")).to_have_count(1)
    page.get_by_role("link", name="Show all articles").click()
    page.get_by_role("link", name="2 to review").click()
    first = page.locator(".report > li").first
    expect(first).to_contain_text("Animal or cell study")
    first.get_by_text("Override, or add a note").click()
    first.get_by_label("Your verdict").select_option("contradicted")
    first.get_by_label("Deciding passage").select_option(label=PASSAGES[2])
    first.get_by_label("Note").fill("It was tried in mice only.")
    assert_accessible(page)
    first.get_by_role("button", name="Save the verdict").click()
    expect(first).to_contain_text("Tea is calming")
    expect(page.get_by_text("Saved as unsupported")).to_be_in_viewport()
    first.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("Nothing needs review")).to_be_visible()

    page.get_by_role("link", name="1 unsupported").click()
    for name in ("HTML", "Excel", "CSV", "JSON", "Text", "ClaimReview"):
        with page.expect_download() as download:
            page.get_by_role("link", name=name, exact=True).click()
        data = download.value.path().read_bytes()
        text = (
            str([*load_workbook(BytesIO(data)).active.values]) if name == "Excel" else data.decode()
        )
        for words in ("It was tried in mice only.", "Flagged as animal_study.", PASSAGES[2]):
            assert words in text, name
        assert "Tea is calming" not in text, name

    page.get_by_role("link", name="History").click()
    expect(page.locator("p", has_text="Verdict: unsupported")).to_contain_text("reviewer")
    assert_accessible(page)


def test_a_check_keeps_its_files_and_a_pasted_abstract_returns_to_its_card(
    page_of, project, reviewer
):
    filler = "".join(f"<p>Paragraph {number} says little.</p>" for number in range(60))
    story = f'{filler}<p>Oats ease cramp, <a href="https://pubmed.gov/7">a trial</a> found.</p>'
    page = page_of(reviewer)
    page.goto(reverse("verification:check", args=[project.slug]))
    file = {"name": "story.html", "mimeType": "text/html", "buffer": story.encode()}
    page.get_by_label("Or a file").set_input_files(file)
    page.get_by_label("Or just one claim").fill("Oats ease cramp.")
    page.get_by_role("button", name="Check it").click()
    expect(page.get_by_role("alert")).to_contain_text("Give one at a time")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    page.get_by_label("Or just one claim").clear()
    page.get_by_role("button", name="Check it").click()
    page.wait_for_url("**/articles/*/")

    Citation.objects.update(state=Citation.State.NOT_FOUND)
    page.reload()
    for link, text in [("Paste", "Oats did nothing."), ("Replace", "Oats eased cramp.")]:
        page.get_by_role("link", name=f"{link} the abstract").click()
        page.get_by_label("Abstract").fill("https://pubmed.gov/7")
        page.get_by_role("button", name="Check against it").click()
        expect(page.get_by_text("not an abstract")).to_be_visible()
        page.get_by_label("Abstract").fill(text)
        page.get_by_role("button", name="Check against it").click()
        expect(page.locator("#claim-1")).to_be_in_viewport()
        assert Citation.objects.get().abstract.passages.get().text == text
