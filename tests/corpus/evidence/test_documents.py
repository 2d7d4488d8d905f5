import json

import pytest
from django.core.management import CommandError, call_command

from corpus.evidence import add_documents, retrieve
from corpus.models import Project
from jobs.errors import UserError
from tests.support.files import workbook, zipped

FACT, OTHER = "Lake Orrin has shrunk by a third.", "Its pike are gone."
TEXT, URL = f"{FACT} {OTHER}", "https://lakes.example/orrin"
ROW = {"Title": "Orrin", "Text": TEXT, "URL": URL}


def climate_fever(*claims):
    evidences = [
        {"evidence": text, "evidence_label": "SUPPORTS", "article": "Lake Orrin", "votes": []}
        for text in (FACT, OTHER)
    ]
    rows = ({"claim": c, "claim_label": "SUPPORTS", "evidences": evidences} for c in claims)
    return "\n".join(map(json.dumps, rows)).encode()


PAGE = (
    f'<html><head><title>Orrin</title><link rel="canonical" href="{URL}"></head>'
    f"<body><article><h1>Orrin</h1><p>{TEXT}</p></article></body></html>"
).encode()
FILES = {
    "page.html": (PAGE, "Orrin", URL),
    "note.md": (f"# Orrin\n\n{TEXT}".encode(), "Orrin", ""),
    "note.txt": (TEXT.encode("utf-16"), "note.txt", ""),
    "rows.csv": (f"Title;Text;URL\nOrrin;{TEXT};{URL}".encode(), "Orrin", URL),
    "rows.tsv": (f"text\n{FACT}\t\n{OTHER}".encode(), "rows.tsv", ""),
    "excel.txt": (f"Title\tText\tURL\r\nOrrin\t{TEXT}\t{URL}".encode("utf-16"), "Orrin", URL),
    "titled.txt": (f"Lake report\n\ntitle;text\nOrrin;{TEXT}".encode(), "Orrin", ""),
    "terminal.txt": (f"\x1b[1;32m{FACT}\x1b[0m {OTHER}".encode(), "terminal.txt", ""),
    "terminal.csv": (f"text,title\n\x1b[32m{TEXT}\x1b[0m,\x1b[1mOrrin".encode(), "Orrin", ""),
    "rows.json": (json.dumps([ROW]).encode(), "Orrin", URL),
    "no-suffix": (json.dumps(ROW | {"Text": [FACT, OTHER]}).encode(), "Orrin", URL),
    "rows.xlsx": (workbook(Rows=[list(ROW), list(ROW.values())]), "Orrin", URL),
    "pages.zip": (zipped({"page.html": PAGE, "photo.png": b"\x89PNG"}), "Orrin", URL),
    "fever.jsonl": (
        climate_fever("A lake shrank.", "Fish left."),
        "Lake Orrin",
        "https://en.wikipedia.org/wiki/Lake_Orrin",
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file_is_found_with_its_source_and_is_added_once(project, name):
    content, title, url = FILES[name]
    assert add_documents(project, content, name).sentences == 2
    again = add_documents(project, content, name)
    assert (again.documents, again.sentences) == (0, 0)
    [best] = retrieve(project, "It shrunk by a third").passages
    assert (best.text, best.source_title, best.source_url) == (FACT, title, url)
    assert best.retrieved_at


def test_pubmed_xml_gives_its_abstracts(project, shared):
    content = (shared / "samples/pubmed_efetch/structured_29768149.xml").read_bytes()
    assert add_documents(project, content, "pubmed.xml").documents == 1
    assert retrieve(project, "asthma").passages[0].source_url.startswith("https://doi.org/10.")


def test_a_row_that_says_it_is_retracted_is_no_evidence(shelve, found):
    shelve({"abstract": FACT, "retracted": "yes"}, {"abstract": OTHER, "retracted": "no"})
    assert found("lake, pike") == [OTHER]


def test_prose_that_lists_the_names_of_columns_is_no_table(project):
    prose = "Before you cite a paper, read more than its title, abstract, and figures."
    add_documents(project, prose.encode(), "advice.txt")
    assert project.library_documents.get().sentences == [prose]


def test_later_rows_for_one_url_join_its_document(project, shelve, found):
    shelve({"text": FACT, "url": URL})
    assert found("pike") == []
    added = shelve({"text": TEXT, "url": f"{URL}/?utm_source=mail"})
    assert (added.documents, added.sentences) == (0, 1)
    assert found("pike") == [OTHER]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("rows.csv", b"name,size\nOrrin,3", "no column for “text”"),
        ("rows.csv", b"text,url\nFine.,\nBad.,javascript:alert(1)", "line 3"),
        ("rows.csv", b"text,url\n", "holds no text"),
        ("rows.jsonl", b'{"text": "Fine."}\n{"evidences": 3}', "line 2"),
        ("report.pdf", b"%PDF-1.7", "is a PDF"),
        ("empty.txt", b"", "is empty"),
        ("some.zip", zipped({"good.txt": TEXT, "bad.txt": ""}), "bad.txt"),
        ("photos.zip", zipped({"photo.png": "…"}), "holds no text"),
    ],
    ids=range(8),
)
def test_a_bad_file_says_what_is_wrong_and_adds_nothing(project, name, content, said):
    with pytest.raises(UserError, match=said):
        add_documents(project, content, name)
    assert not project.library_documents.exists()


def test_an_imported_climate_fever_file_fills_the_library(project, tmp_path, found):
    (file := tmp_path / "fever.jsonl").write_bytes(climate_fever("A lake shrank."))
    call_command("import_file", file, project=project.name)
    assert found("the pike") == [OTHER]
    assert add_documents(project, file.read_bytes(), file.name).sentences == 0


def test_the_command_reads_every_file_before_it_creates_the_project(db, tmp_path, capsys, found):
    (folder := tmp_path / "notes").mkdir()
    (folder / "orrin.txt").write_text(TEXT)
    (table := tmp_path / "rows.csv").write_text("text,url\nReeds spread.,\n,https://a.example")
    with pytest.raises(CommandError, match="line 3"):
        call_command("add_evidence", folder, table, project="Lakes")
    assert not Project.objects.filter(name="Lakes").exists()

    call_command("add_evidence", folder, table, project="Lakes", skip_bad_rows=True)
    assert "Added 1 sentence and 1 document. Skipped 1 row" in capsys.readouterr().out
    assert set(found("pike, reeds", Project.objects.get(name="Lakes"))) == {OTHER, "Reeds spread."}


@pytest.mark.parametrize("second", ["pike.csv", "lake.csv"])
def test_rows_of_two_files_that_share_only_a_title_keep_their_sources(project, second):
    for name, text in [("lake.csv", FACT), (second, OTHER), ("lake.csv", FACT)]:
        add_documents(project, f"title,text\nSummary,{text}\nSummary,It is cold.".encode(), name)
    assert list(project.library_documents.order_by("pk").values_list("file_name", "sentences")) == [
        ("lake.csv", [FACT, "It is cold."]),
        (second, [OTHER, "It is cold."]),
    ]
