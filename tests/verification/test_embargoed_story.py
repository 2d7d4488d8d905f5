"""The README's first example: a story whose headline only page 2 of its paper's PDF refutes."""

import re
import shlex

import pytest
from django.core.management import call_command
from django.urls import reverse
from playwright.sync_api import expect

from factcheck_site.demo import FOLDER as DEMO
from jobs.models import Queue
from tests.support.pages import assert_accessible
from tests.support.release import ROOT

pytestmark = pytest.mark.models

HEADLINE = "Frostberry juice improves memory in older adults"
DECIDING = "Frostberry juice did not improve memory in older adults."


@pytest.mark.browser
def test_a_pasted_story_and_its_pdf_lead_to_the_page_that_refutes_the_headline(
    page_of, project, reviewer, run_jobs
):
    page = page_of(reviewer)
    page.goto(reverse("verification:check", args=[project.slug]))
    page.get_by_label("Address, HTML or text").fill((DEMO / "embargoed/story.md").read_text())
    page.get_by_label("The paper that it is about").set_input_files(DEMO / "embargoed/paper.pdf")
    page.get_by_label("Confidential").check()
    page.get_by_role("button", name="Check it").click()
    expect(page.get_by_role("heading", name="Still being checked")).to_be_visible(timeout=60_000)

    run_jobs(Queue.INTAKE, Queue.CHECKS)
    expect(page.get_by_role("heading", name="Not ready")).to_be_visible(timeout=60_000)
    headline = page.locator(".paragraph").first
    expect(headline.locator(".prose")).to_contain_text(HEADLINE)
    expect(headline.locator(".finding.unsupported blockquote")).to_contain_text(DECIDING)
    expect(page.locator(".finding.supported").first).to_be_visible()
    assert_accessible(page)

    headline.get_by_role("link", name=re.compile(r"Results.*\b2$")).first.click()
    expect(page.locator("#passage")).to_have_text(DECIDING)
    expect(page.locator("#passage")).to_be_in_viewport()
    expect(page.locator("#page-2 ~ p #passage")).to_be_visible()


def test_the_readme_shows_what_its_first_command_prints(transactional_db, capsys, monkeypatch):
    command, shown = re.findall(r"```\w*\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[:2]
    monkeypatch.chdir(ROOT)
    call_command(*shlex.split(command.removeprefix("bin/run ")))
    printed = capsys.readouterr().out
    assert f"UNSUPPORTED  {HEADLINE}" in shown
    assert [line for line in shown.splitlines() if line not in printed and line != "…"] == []
