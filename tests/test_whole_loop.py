"""From an empty home to an exported report, in a browser, with real workers and models."""

import csv
import json
import os
import re
import signal

import pytest
from playwright.sync_api import expect

from tests.support.public_data import SMALL_ENCODER, write_public_data
from tests.support.records import Record
from tests.support.replay import PaperServices

pytestmark = [pytest.mark.stack, pytest.mark.browser, pytest.mark.models, pytest.mark.timeout(1200)]

PATIENCE_MS = 300_000
PUBMED = "https://pubmed.ncbi.nlm.nih.gov"
ARTICLE = f"""<h1>Three tips</h1>
<p><a href="{PUBMED}/101/">One trial</a> found that a walk after dinner lowers blood sugar.</p>
<p><a href="{PUBMED}/102/">Another trial</a> found that fernleaf tea prevents memory loss.</p>
<p><a href="{PUBMED}/103/">A third trial</a> found that plums may lower joint pain.</p>"""
PAPERS = [
    Record("101", abstract="We enrolled 200 adults. A walk after dinner lowers blood sugar."),
    Record("102", abstract="We sampled soil on 64 farms. Liming did not pay for itself."),
]


@pytest.fixture
def site(installation):
    services = PaperServices()
    services.hold(*PAPERS)
    installation.environment |= {
        **{f"FACTCHECK_{name}": url for name, url in services.settings.items()},
        "FACTCHECK_OFFLINE": "false",
        "FACTCHECK_JOB_LOST_AFTER_SECONDS": "15",
    }
    write_public_data(installation.home / "datasets")
    installation.serve()
    yield installation
    services.stop()


def sees(locator):
    expect(locator.first).to_be_visible(timeout=PATIENCE_MS)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def start_a_project(page, site):
    page.goto(site.setup_link)
    page.get_by_label("Username").fill("chief")
    for field in page.locator("[type=password]").all():
        field.fill("slow-green-kettle")
    press(page, "Create the admin")
    go(page, "Start a project")
    page.get_by_label("Name").fill("Desk")
    press(page, "Create the project")
    go(page, "Settings")
    page.locator("[name=blind_percent]").fill("0")
    page.keyboard.press("Enter")
    sees(page.locator(".notice.success"))


def launch(page, recipe, epochs, settings=""):
    page.goto("/admin/verification/trainingrun/add/")
    page.get_by_label("Recipe:").select_option(recipe)
    page.get_by_label("Public data set:").select_option("beyond_belief")
    page.get_by_label("Encoder:").fill(SMALL_ENCODER)
    page.get_by_label("Epochs:").fill(str(epochs))
    page.get_by_label("Other settings:").fill(settings)
    press(page, "Launch")


def activate(page, comparison):
    """Activate the model of the run on this page, and return its name."""
    sees(page.get_by_text("Succeeded"))
    sees(page.get_by_role("heading", name="Dev scores"))
    go(page, "Compare and activate")
    sees(comparison)
    for confirmation in page.locator("[name=sure]").all():
        confirmation.check()
    page.get_by_role("button", name="Activate in").click()
    sees(page.get_by_text("This is the active model"))
    return page.locator("#content h1").inner_text()


def download(page, name):
    with page.expect_download() as started:
        go(page, name)
    return started.value.path().read_text(encoding="utf-8-sig")


def test_the_whole_loop(site, new_page):
    page = new_page(base_url=site.url)
    page.set_default_timeout(PATIENCE_MS)
    start_a_project(page, site)

    go(page, "Check")
    page.get_by_label("Address, HTML or text").fill(ARTICLE)
    press(page, "Check it")
    sees(page.locator(".finding.supported", has_text="A walk after dinner lowers blood sugar."))
    sees(page.locator(".finding.unsupported"))
    sees(page.locator(".finding.unchecked", has_text="Paste the abstract"))
    result_page = page.url

    go(page, "Annotate")
    sees(page.get_by_text("Model’s suggestion"))
    page.locator("[data-word]:text-is('walk')").hover()
    page.keyboard.press("Backspace")
    page.mouse.down()
    page.locator("[data-word]:text-is('sugar')").hover()
    page.mouse.up()
    page.keyboard.press("Enter")
    sees(page.locator("#save-state", has_text="Saved"))
    page.get_by_label("Give me").select_option("rating")
    sees(page.get_by_text("We enrolled 200 adults."))
    sees(page.get_by_text("Model’s suggestion"))
    for key in ("1", "5", "Enter"):
        page.keyboard.press(key)
    sees(page.locator("#save-state", has_text="Saved"))
    page.goto(result_page)
    sees(page.locator(".finding.supported", has_text="by annotators"))

    launch(page, "support-cpu", epochs=1)
    sees(page.get_by_text("has learnt from the dev split"))
    verifier = activate(page, page.get_by_text("It has not been compared"))
    page.goto(result_page)
    sees(page.locator(f".finding [title*='{verifier}']"))

    launch(page, "spans-cpu", epochs=1)
    extractor = activate(page, page.get_by_role("heading", name="Beside the active model"))
    page.goto(result_page)
    expect(page.locator("[data-busy]")).to_have_count(0, timeout=PATIENCE_MS)
    page.get_by_role("link", name=re.compile("(Mark|Change) the claim")).last.click()
    sees(page.get_by_text(extractor))

    go(page, "Report")
    page.get_by_label("Verdict", exact=True).select_option("decided")
    press(page, "Filter")
    rows = list(csv.DictReader(download(page, "CSV").splitlines()))
    claims = json.loads(download(page, "JSON"))["claims"]
    assert [row["claim"] for row in rows] == [claim["text"] for claim in claims]
    by_people = [(row["claim"], row["verdict"]) for row in rows if row["basis"] == "annotators"]
    assert by_people == [("walk after dinner lowers blood sugar", "supported")]
    assert "Traceback" not in site.log


@pytest.mark.once  # The test of faults kills a training worker on PostgreSQL.
def test_a_run_resumes_after_its_worker_is_killed(site, new_page):
    page = new_page(base_url=site.url)
    page.set_default_timeout(PATIENCE_MS)
    start_a_project(page, site)
    launch(page, "support-cpu", epochs=40, settings="adapter_rank=4")
    sees(page.locator(".log", has_text="epoch 1:"))
    os.kill(site.worker_pids("training").pop(), signal.SIGKILL)

    sees(page.get_by_text("Succeeded"))
    log = page.locator(".log").inner_text()
    assert "Resuming" in log
    assert (log.count("epoch 1:"), log.count("epoch 40:")) == (1, 1)
