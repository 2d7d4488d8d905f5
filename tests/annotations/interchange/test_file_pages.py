from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from annotations.interchange import importing, undoing, uploads
from annotations.models import Upload
from annotations.review.verdicts import rule
from corpus.files import limits
from corpus.models import Sentence
from jobs.control import recover_lost_jobs
from jobs.models import Job, Queue
from tests.support.builders import answer, configure, spans, suggest
from tests.support.files import as_bytes, json_lines, load, sentences_of, workbook
from tests.support.pages import assert_accessible

TABLE = "text,url,anchor,claim\nTea helps <b>a lot</b>,https://a.example/1,a lot,Tea helps\n"
BAD_ROW = "Coffee helps,https://a.example/2,a typo,\n"
GERMAN = "Satz;Quelle\nTee hilft.;https://a.example/1\n"


@pytest.fixture
def client(client_of, reviewer):
    return client_of(reviewer)


@pytest.fixture
def send(client, project):
    def upload(content, name="links.csv"):
        file = SimpleUploadedFile(name, as_bytes(content))
        return client.post(url(project, "files"), {"file": file}, follow=True)

    return upload


def url(project, route, *arguments):
    return reverse(f"interchange:{route}", args=[project.slug, *arguments])


def submit(client, page, **changes):
    """Send the options form as a browser would, with what it shows unless it is changed."""
    shown = {field.name: field.value() or "" for field in page.context["form"]}
    return client.post(page.context["upload"].get_absolute_url(), shown | changes, follow=True)


def test_the_preview_shows_the_format_and_the_rows_as_text_and_stores_nothing(send):
    page = send(TABLE + BAD_ROW)
    assert "Detect (Table of sentences)" in page.text
    assert "<mark>Tea helps</mark> &lt;b&gt;" in page.text
    assert "links.csv, line 3, field “anchor”" in page.text
    assert not Sentence.objects.exists()


def test_columns_are_mapped_and_a_worker_imports_the_file(send, client, project, run_jobs):
    page = send(GERMAN)
    assert "has no column for “text”" in page.text
    page = submit(client, page, column_text="Satz", column_url="Quelle", start="")
    assert "No worker is running" in page.text
    stored_as = Upload.objects.get().file.name

    run_jobs(Queue.INTAKE)
    assert "Added 1 sentence, 1 link." in client.get(Upload.objects.get().get_absolute_url()).text
    assert sentences_of(project)[0]["text"] == "Tee hilft."
    assert not default_storage.exists(stored_as)


def test_a_bad_row_stops_the_import_until_the_user_skips_it(send, client, run_jobs):
    address = submit(client, send(TABLE + BAD_ROW), start="").request["PATH_INFO"]
    run_jobs(Queue.INTAKE)
    page = client.get(address)
    assert "Nothing was imported" in page.text
    assert not Sentence.objects.exists()

    submit(client, page, skip_bad_rows="on", start="")
    run_jobs(Queue.INTAKE)
    page = client.get(address)
    assert "Skipped 1 bad row" in page.text
    assert "line 3, field “anchor”" in page.text


def test_a_second_click_starts_no_second_import(send, client):
    page = send(TABLE)
    submit(client, page, start="")
    Job.objects.update(state=Job.State.RUNNING, attempts=1)
    submit(client, page, start="")
    assert Job.objects.count() == 1


def test_an_import_whose_worker_died_resumes_with_no_duplicates(
    send, client, project, run_jobs, monkeypatch
):
    def die_half_way(done, total, message):
        if done:
            raise SystemExit

    monkeypatch.setattr(importing, "BATCH_SIZE", 2)
    rows = json_lines(*({"text": f"Tea {n}.", "claim": "Tea"} for n in range(5)))
    submit(client, send(rows, "a.jsonl"), start="")
    long_ago = timezone.now() - timedelta(hours=1)
    Job.objects.update(state=Job.State.RUNNING, attempts=1, heartbeat_at=long_ago)
    with pytest.raises(SystemExit):
        uploads.run_import(Upload.objects.get().pk, die_half_way)
    assert Sentence.objects.count() == 2

    recover_lost_jobs()
    run_jobs(Queue.INTAKE)
    assert Upload.objects.get().job.state == Job.State.SUCCEEDED
    assert uploads.RESUMED in Upload.objects.get().summary["notes"]
    assert [item.answers.count() for item in project.items.all()] == [1] * 5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "The file is empty"),
        (b"%PDF-1.7", "incomplete PDF"),
        (b"x" * 101, "larger than the limit"),
    ],
)
def test_an_unusable_file_gets_a_message(send, monkeypatch, content, message):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    assert message in send(content).text


def test_discarded_and_forgotten_files_are_deleted(send, client, project):
    send(TABLE), send(TABLE), send(TABLE)
    recent, forgotten, discarded = Upload.objects.all()
    client.post(url(project, "discard", discarded.pk))
    Upload.objects.filter(pk=forgotten.pk).update(created_at=timezone.now() - timedelta(days=8))
    uploads.remove_stale_files()
    kept = [default_storage.exists(each.file.name) for each in (recent, forgotten, discarded)]
    assert kept == [True, False, False]
    assert "no longer stored" in client.get(forgotten.get_absolute_url()).text


def test_an_export_says_what_it_holds_and_then_streams(client, project):
    load(project, TABLE, "a.csv")
    chosen = {"export": "annotations/doccano", "only": "reviewed"}
    assert "no reviewer has answered them: 1." in client.get(url(project, "export"), chosen).text
    response = client.get(url(project, "export"), chosen | {"only": "all", "download": 1})
    assert response["Content-Disposition"] == 'attachment; filename="health-desk-doccano.jsonl"'
    assert b'[0, 9, "Claim"]' in b"".join(response.streaming_content)
    assert client.get(url(project, "export"), {"export": "x"}).status_code == 400


def test_only_this_projects_reviewers_get_in(
    send, client_of, project, other_project, owner, annotator, outsider
):
    pk = send(TABLE).context["upload"].pk
    for route in (["files"], ["export"], ["upload", pk], ["discard", pk], ["undo", pk]):
        assert client_of(annotator).post(url(project, *route)).status_code == 403
        assert client_of(outsider).post(url(project, *route)).status_code == 404
    assert client_of(owner).get(url(other_project, "upload", pk)).status_code == 404


@pytest.mark.browser
def test_a_reviewer_uploads_maps_imports_and_downloads(page_of, project, reviewer, run_jobs):
    page = page_of(reviewer)
    page.goto(url(project, "files"))
    assert_accessible(page)
    file = {"name": "links.csv", "mimeType": "text/csv", "buffer": GERMAN.encode()}
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_role("button", name="Upload and preview").click()
    page.get_by_label("Text", exact=True).select_option("Satz")
    page.get_by_label("URL", exact=True).select_option("Quelle")
    page.get_by_role("button", name="Update preview").click()
    expect(page.locator(".examples")).to_contain_text("https://a.example/1")
    assert_accessible(page)

    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("status")).to_contain_text("No worker is running")
    run_jobs(Queue.INTAKE)
    expect(page.get_by_role("status")).to_contain_text("Added 1 sentence", timeout=30_000)

    page.get_by_role("link", name="All files").click()
    page.get_by_label("Format").select_option("sentences/jsonl")
    page.get_by_role("button", name="See what it will hold").click()
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert "Tee hilft." in download.value.path().read_text()


@pytest.mark.browser
def test_another_sheet_is_previewed_first_and_its_import_can_be_undone(
    page_of, project, reviewer, run_jobs, send
):
    header = ["text", "Quelle"]
    book = workbook(
        A=[header, ["Tea helps.", "https://a.example/1"]],
        B=[header, ["Figs help.", "https://a.example/2"]],
    )
    page = page_of(reviewer)
    page.goto(send(book, "links.xlsx").context["upload"].get_absolute_url())
    page.get_by_label("URL", exact=True).select_option("Quelle")
    page.get_by_label("Sheet").fill("B")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Nothing was imported yet")).to_be_visible()
    expect(page.locator(".examples")).to_contain_text("https://a.example/2")
    assert Upload.objects.get().job is None

    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("No worker is running")).to_be_visible()
    run_jobs(Queue.INTAKE)
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("Added 1 sentence, 1 link")
    page.get_by_text("Undo this import").click()
    assert_accessible(page)
    page.get_by_role("button", name="Delete what it added").click()
    expect(page.get_by_text("is being undone")).to_be_visible()
    run_jobs(Queue.INTAKE)
    expect(page.get_by_role("status")).to_contain_text("was undone", timeout=30_000)
    assert not Sentence.objects.exists()


@pytest.fixture
def imported(send, client, run_jobs):
    def run(content, name="links.csv"):
        upload = submit(client, send(content, name), start="").context["upload"]
        run_jobs(Queue.INTAKE)
        return upload

    return run


def test_undoing_removes_only_what_that_import_added(imported, project, run_jobs, monkeypatch):
    def rows(*numbers):
        return json_lines(
            *(
                {"text": f"Tea {n}.", "url": f"doi:10.1000/{n}", "claim": "Tea", "abstract": "No."}
                for n in numbers
            )
        )

    monkeypatch.setattr(importing, "BATCH_SIZE", 1)
    monkeypatch.setattr(undoing, "REMOVED_AT_A_TIME", 1)
    imported(rows(1), "a.jsonl")
    mistaken = imported(rows(1, 2, 3), "b.jsonl")
    imported(rows(4), "c.jsonl")
    for _ in range(2):
        undoing.start(mistaken)
        run_jobs(Queue.INTAKE)
    assert [each["text"] for each in sentences_of(project)] == ["Tea 1.", "Tea 4."]
    assert sorted(project.papers.values_list("doi", flat=True)) == ["10.1000/1", "10.1000/4"]


def test_undoing_a_new_version_brings_the_earlier_one_back(imported, project, run_jobs):
    story = "# Tea\n\nTea is old. It is cheap. It is hot. It [helps](https://pubmed.gov/7) {}."
    imported(story.format("a lot"), "a.md")
    newer = imported(story.format("a little"), "b.md")
    assert project.articles.exclude(replaced_by=None).count() == 1
    undoing.start(newer)
    run_jobs(Queue.INTAKE)
    assert project.verdicts.get(is_current=True).sentence.text == "It helps a lot."


@pytest.mark.parametrize("work", ["answer", "ruling", "import"])
@pytest.mark.parametrize("while_waiting", [False, True])
def test_an_import_that_people_have_worked_on_is_not_undone(
    imported, client, project, annotator, reviewer, run_jobs, work, while_waiting
):
    configure(project, overlap=3)
    upload = imported(TABLE)
    if while_waiting:
        undoing.start(upload)
    item = project.items.get()
    if work == "answer":
        answer(item, annotator, spans(item, "Tea"))
    elif work == "ruling":
        suggest(item, spans(item, "Tea"))
        rule(project.verdicts.get(is_current=True), reviewer, outcome="supported")
    else:
        load(project, TABLE, "again.csv", annotator="Second")
    run_jobs(Queue.INTAKE)
    assert ("cannot be undone" in client.get(upload.get_absolute_url()).text) == while_waiting
    assert "cannot be undone" in client.post(url(project, "undo", upload.pk), follow=True).text
    assert Sentence.objects.exists()
