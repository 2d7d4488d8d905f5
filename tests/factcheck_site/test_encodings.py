"""Wherever a file is given, a guessed encoding is named, and the user can name another."""

from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotations.interchange.importing import import_file
from annotations.interchange.reading import ImportOptions
from corpus.files import limits
from corpus.files.archives import members_of
from corpus.models import Paper, Sentence
from jobs.errors import UserError
from tests.support.files import json_lines, zipped

TEXT = "Dr Dvořák says that tea helps."
URL = "https://doi.org/10.1000/a"
STORY = f"Dr Dvořák says that tea [helps]({URL}).".encode("cp1250")
TABLE = f"text,url\n{TEXT},{URL}\n".encode("cp1250")
PAPERS = f"title,abstract,url\n{TEXT},Tea helps.,{URL}\n".encode("cp1250")
GUESS = "was read as cp1252, which gives “Dvoøák”"


def run(*arguments):
    out, err = StringIO(), StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def test_the_commands(db, tmp_path):
    (story := tmp_path / "a.md").write_bytes(STORY)
    (table := tmp_path / "a.csv").write_bytes(TABLE)
    assert GUESS in run("citations", story)[1]
    out, err = run("citations", story, "--encoding", "windows-1250")
    assert ("Dvo\\u0159" in out, err) == (True, "")
    with pytest.raises(CommandError, match="“latin-99” is no encoding"):
        run("citations", story, "--encoding", "latin-99")
    run("import_file", table, "--project", "Right", "--encoding", "cp1250")
    assert Sentence.objects.get().text == TEXT
    assert run("import_file", table, "--project", "Guessed")[1].count(GUESS) == 1
    assert GUESS in run("add_evidence", table, "--project", "Guessed")[1]


def test_the_preview(client, project, owner):
    client.force_login(owner)
    sent = {"file": SimpleUploadedFile("a.csv", TABLE)}
    page = client.post(reverse("interchange:files", args=[project.slug]), sent).url
    assert "read as cp1252." in (shown := client.get(page).text)
    assert GUESS in shown
    assert "is no encoding" in client.post(page, {"encoding": "x"}, follow=True).text
    options = {"encoding": "cp1250", "column_text": "text", "column_url": "url"}
    shown = client.post(page, options, follow=True).text
    assert ("read as cp1250." in shown, TEXT in shown, "Dvoøák" in shown) == (True, True, False)


def test_the_check_page(client, project, owner):
    def check(**more):
        files = {"file": ("a.md", STORY), "papers": ("papers.csv", PAPERS)}
        sent = {field: SimpleUploadedFile(*file) for field, file in files.items()} | more
        return client.post(reverse("verification:check", args=[project.slug]), sent, follow=True)

    client.force_login(owner)
    assert "not Unicode" not in check(encoding="cp1250").text
    assert Sentence.objects.get().text == Paper.objects.get().title == TEXT
    assert check().text.count(GUESS) == 2


def test_the_api(client, project, owner, run_jobs):
    def post(path, data, **more):
        sent = {"file": SimpleUploadedFile("a.csv", data), **more}
        return client.post(f"/api/v1/projects/{project.slug}/{path}/", sent)

    client.force_login(owner)
    assert post("papers", PAPERS, encoding="cp1250").json()["papers"][0]["title"] == TEXT
    assert GUESS in post("papers", PAPERS).json()["notes"][0]
    assert post("papers", PAPERS, encoding="x").status_code == 400
    assert post("documents", TABLE, encoding="x").status_code == 400
    post("documents", TABLE, encoding="cp1250")
    run_jobs("intake")
    assert project.library_documents.get().sentences == [TEXT]
    upload = f"/api/v1/projects/{project.slug}/imports/{post('imports', TABLE).json()['id']}/"
    assert client.patch(upload, {"encoding": "x"}, "application/json").status_code == 400
    client.patch(upload, {"encoding": "cp1250"}, "application/json")
    assert client.get(f"{upload}preview/").json()["encoding"] == "cp1250"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"text,url\nTea\ahelps.,{URL}\n"),
        ("a.jsonl", json_lines({"text": "Tea\ahelps.", "url": URL})),
        ("a.md", f"Tea\a[helps]({URL})."),
    ],
)
def test_a_control_character_becomes_a_space_with_a_note(project, name, content):
    summary = import_file(project, members_of(content.encode(), name), name)
    assert Sentence.objects.get().text == "Tea helps."
    assert "The control character U+0007 is read as a space." in summary.notes


def test_a_zipped_file_over_the_row_limit_is_not_called_a_row(project, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    members = members_of(zipped({"big.csv": "text\na\nb\nc\n", "small.csv": "text\nd"}), "a.zip")
    with pytest.raises(UserError, match=r"^1 file cannot be read.*\n.*limit of 2 rows"):
        import_file(project, members, "a.zip")
    summary = import_file(project, members, "a.zip", ImportOptions(skip_bad_rows=True))
    assert summary.headline.endswith("Skipped 1 bad file.")
