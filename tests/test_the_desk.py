"""A draft goes round the desk, in a browser and with the starter models."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from corpus.files.papers import read_papers
from corpus.library import add_papers
from jobs.models import Queue
from tests.support.pages import assert_accessible
from tests.support.word import comments_in, link, paragraph, word_file

pytestmark = [pytest.mark.browser, pytest.mark.models]

PAPERS = b"""doi,abstract
10.5555/walk,We randomised 200 adults. A walk after dinner lowered blood sugar.
10.5555/tea,We randomised 900 adults. Green tea reduced gout attacks.
"""
NOTES = ("It lowered it.", "Fewer attacks is no cure.")


def draft(name, walking):
    content = word_file(
        paragraph("Small habits are back in fashion."),
        paragraph(link("https://doi.org/10.5555/walk", "A trial"), f" found that {walking}."),
        paragraph(link("https://doi.org/10.5555/tea", "A trial"), " found that tea cures gout."),
    )
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def test_a_revision_keeps_the_ruling_that_it_did_not_answer(page_of, run_jobs, project, reviewer):
    add_papers(project, read_papers(PAPERS, "papers.csv"))
    page = page_of(reviewer)
    walk, tea = page.locator("#claim-1"), page.locator("#claim-2")
    in_the_way = page.get_by_role("list", name="In the way").get_by_role("listitem")

    def upload(file):
        page.get_by_label("Or a file").set_input_files(file)
        page.get_by_role("button", name="Check it").click()
        page.wait_for_url("**/articles/*/")
        run_jobs(Queue.INTAKE, Queue.CHECKS)
        page.reload()

    page.goto(reverse("verification:check", args=[project.slug]))
    upload(draft("habits.docx", "a walk after dinner raises blood sugar"))
    for card, note in zip((walk, tea), NOTES, strict=True):
        card.get_by_text("Override, or add a note").click()
        card.get_by_label("Your verdict").select_option("contradicted")
        card.get_by_label("Note").fill(note)
        card.get_by_role("button", name="Save").click()
        expect(card.locator("p.note")).to_contain_text(note)
    expect(in_the_way).to_have_count(2)

    with page.expect_download() as downloading:
        page.get_by_role("link", name="Download with comments").click()
    comments = comments_in(downloading.value.path().read_bytes())
    notes = {line for _, _, lines in comments for line in lines if "note" in line}
    assert notes == {f"Reviewer’s note: {note}" for note in NOTES}

    page.get_by_role("link", name="Check a new version").click()
    upload(draft("habits, again.docx", "a walk after dinner lowers blood sugar"))
    expect(page.get_by_role("heading", name="1 fixed, 1 still open, 0 new")).to_be_visible()
    expect(walk.locator(".earlier del")).to_have_text("raises")
    expect(walk.locator(".earlier")).to_contain_text("It lowered it.")
    expect(tea).to_contain_text("Reviewer’s note: Fewer attacks is no cure.")
    expect(in_the_way).to_have_count(1)
    assert_accessible(page)

    tea.get_by_text("Accept as written").click()
    tea.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("heading", name="Ready", exact=True)).to_be_visible()
    page.get_by_role("navigation", name="Versions").get_by_text("Version 1").click()
    expect(walk).to_contain_text("Reviewer’s note: It lowered it.")
