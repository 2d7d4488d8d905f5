"""What people do in a spreadsheet, beyond typing values."""

import io

import pytest
from openpyxl import Workbook

from jobs.errors import UserError
from tests.support.files import read, zipped

TEXT, ONE, TWO = "Tea helps sleep.", "https://journal.example/1#top", "https://journal.example/2"


def sheet(rows, merge="", **hyperlinks):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cell, url in hyperlinks.items():
        book.active[cell].hyperlink = url
    if merge:
        book.active.merge_cells(merge)
    book.save(buffer := io.BytesIO())
    return read(buffer.getvalue(), "a.xlsx")


def links(contents):
    assert not contents.problems
    return [(TEXT[k.start : k.end], k.url) for each in contents.documents for k in each.links]


@pytest.mark.parametrize(
    ("url", "hyperlinks"),
    [
        ("Lind 2020", {"C2": ONE}),
        ("journal.example", {"C2": ONE}),
        (None, {"B2": ONE}),
        (None, {"A2": ONE}),
        (f'=HYPERLINK("{ONE}","Lind")', {}),
        (ONE, {"C2": TWO}),
    ],
)
def test_a_hyperlink_is_the_url_unless_the_cell_spells_out_another(url, hyperlinks):
    rows = [["text", "anchor", "url"], [TEXT, "helps", url], ["No link."]]
    assert links(sheet(rows, **hyperlinks)) == [("helps", ONE)]


def test_a_papers_title_may_hold_its_link():
    assert sheet([["Title", "Abstract"], ["Tea", TEXT]], A2=ONE).papers[0].url == ONE


def test_a_cell_merged_down_a_column_belongs_to_each_of_its_rows():
    rows = [["text", "anchor", "url"], [TEXT, "helps", ONE], [None, "sleep", TWO], ["No link."]]
    assert links(sheet(rows, merge="A2:A3")) == [("helps", ONE), ("sleep", TWO)]


def test_a_sentence_may_name_its_paper_by_any_identifier():
    rows = [["Sentence", "DOI", "PMID"], [TEXT, "10.1000/tea", None], [TEXT, None, 31234567]]
    assert [url for _, url in links(sheet(rows))] == [
        "https://doi.org/10.1000/tea",
        "https://pubmed.ncbi.nlm.nih.gov/31234567/",
    ]


def test_two_addresses_in_one_cell_are_not_taken_for_one():
    [problem] = sheet([["text", "url"], [TEXT, f"{TWO};{ONE}"]]).problems
    assert "Give each its own row" in str(problem)


def test_a_databases_words_for_no_abstract_are_no_abstract():
    [paper] = sheet([["pmid", "abstract"], [1, "[No abstract available]"]]).papers
    assert (paper.pmid, paper.passages) == ("1", ())


def test_a_numbers_document_is_told_how_to_be_saved():
    with pytest.raises(UserError, match="xlsx or CSV"):
        read(zipped({"Index/Document.iwa": b"\0"}), "a.numbers")
