import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from corpus.evidence import outside_services
from corpus.models import CredibleSource
from tests.support.pages import assert_accessible, on_laptop_and_phone

PAGE = "/projects/health-desk/evidence/"
API = "/api/v1/projects/health-desk/"
ROWS = b"title,text\n<b>Orrin</b>,Lake Orrin has <i>shrunk</i>.\nPike,The pike are gone.\nBad,"


def upload(**fields):
    return {"file": SimpleUploadedFile("lakes.csv", ROWS), **fields}


def test_a_bad_upload_is_explained_and_its_bytes_are_not_kept(project, owner, client_of, run_jobs):
    client = client_of(owner)
    assert client.post(PAGE).status_code == 400
    client.post(PAGE, upload())
    run_jobs("intake")
    assert "lakes.csv, line 4" in client.get(PAGE).text
    assert not project.library_documents.exists()
    assert bytes(project.library_uploads.get().content) == b""


def test_the_page_says_where_claims_go_and_shows_no_key(project, owner, client_of, web):
    client = client_of(owner)
    assert "Claims are sent to Wikipedia." in client.get(PAGE).text
    page = client.post(f"{PAGE}sources/", {"sources": ["brave"]}, follow=True).text
    assert "Claims are sent to Brave Search." in page
    assert "secret" not in page
    assert "No claim is sent" in client.post(f"{PAGE}sources/", follow=True).text


def test_the_api_adds_finds_and_removes(project, owner, client_of, run_jobs):
    client = client_of(owner)
    job = client.post(f"{API}documents/", upload(skip_bad_rows="true")).json()
    run_jobs("intake")
    result = client.get(f"{API}jobs/{job['id']}/").json()["result"]
    assert (result["documents"], len(result["skipped"])) == (2, 1)
    hits = client.get(f"{API}documents/search/?q=pike").json()["results"]
    assert hits == [{"text": "The pike are gone.", "title": "Pike", "url": ""}]
    [listed] = client.get(f"{API}documents/?q=pike").json()["results"]
    assert client.get(f"{API}documents/{listed['id']}/").json()["sentences"] == [hits[0]["text"]]
    client.delete(f"{API}documents/{listed['id']}/?whole_file=true")
    assert not project.library_documents.exists()


def test_the_api_chooses_sources(project, owner, client_of, web):
    reply = client_of(owner).put(
        f"{API}evidence-sources/", {"sources": ["searxng"]}, "application/json"
    )
    assert reply.json()["outside_services"] == outside_services(project) == ["SearXNG"]


def test_an_admin_pastes_a_credible_source_as_a_url(admin_client):
    add = "/admin/corpus/crediblesource/add/"
    admin_client.post(add, {"address": "https://www.Lakes.example/Science/"})
    assert CredibleSource.objects.filter(address="lakes.example/science").exists()
    assert "already exists" in admin_client.post(add, {"address": "www.nature.com"}).text
    assert "such as example.org" in admin_client.post(add, {"address": "com"}).text


@pytest.mark.browser
@on_laptop_and_phone
def test_a_reviewer_uploads_searches_and_removes(project, reviewer, page_of, run_jobs, screen):
    page = page_of(reviewer, **screen)
    page.goto(PAGE)
    expect(page.get_by_text("No documents yet")).to_be_visible()
    page.get_by_label("File").set_input_files(
        {"name": "lakes.csv", "mimeType": "text/csv", "buffer": ROWS}
    )
    page.get_by_label("Skip the rows").check()
    page.get_by_role("button", name="Upload").click()
    page.get_by_text("No worker is running").wait_for()
    run_jobs("intake")
    expect(page.get_by_text("2 documents with 2 sentences")).to_be_visible(timeout=30_000)

    page.get_by_label("Try a claim").fill("Orrin")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Lake Orrin has <i>shrunk</i>.")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="<b>Orrin</b>").click()
    assert_accessible(page)
    page.get_by_role("button", name="Remove from the library").click()
    expect(page.get_by_text("1 document with 1 sentence")).to_be_visible()
