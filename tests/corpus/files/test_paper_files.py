import pytest

from corpus.files.papers import read_papers
from jobs.errors import UserError
from tests.support.files import delimited, json_lines, workbook

ABSTRACT = "We followed 400 adults. Gout was rarer among coffee drinkers."
XML = """<?xml version="1.0"?>
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>31000002</PMID><Article>
<ArticleTitle>Coffee</ArticleTitle><Abstract><AbstractText>Gout was rarer.</AbstractText></Abstract>
</Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"""


def paper(**fields):
    [draft] = read_papers(json_lines({"abstract": ABSTRACT, **fields}).encode(), "papers.jsonl")
    return draft


def test_every_kind_of_table_gives_the_same_paper():
    rows = [["Title", "Abstract", "PubMed ID", "DOI"], ["Coffee", ABSTRACT, 31000002, "NA"]]
    expected = paper(title="Coffee", pmid="31000002")
    assert len(expected.passages) == 2
    assert read_papers(delimited(rows, ";").encode("utf-16"), "papers.csv") == [expected]
    assert read_papers(workbook(Papers=rows), "papers.xlsx") == [expected]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pubmed_xml_is_read(encoding):
    [draft] = read_papers(XML.encode(encoding), "pubmed.xml")
    assert (draft.pmid, draft.passages[0].text) == ("31000002", "Gout was rarer.")


@pytest.mark.parametrize(
    ("field", "written", "expected"),
    [
        ("pmid", 31000002.0, "31000002"),
        ("pmid", "PMID: 31000002", "31000002"),
        ("pmid", "31.000.002", "31000002"),
        ("pmid", "3,1000002E+07", "31000002"),
        ("pmcid", "pmc123", "PMC123"),
        ("doi", "https://doi.org/10.1000/ABC", "10.1000/abc"),
        ("url", "www.journal.example/1", "https://www.journal.example/1"),
    ],
)
def test_identifiers_are_read_as_people_write_them(field, written, expected):
    assert getattr(paper(**{field: written}), field) == expected


def test_an_abstract_may_be_a_list_of_sentences():
    draft = paper(abstract=["One. Two.", "Three."], pmid=1)
    assert [passage.text for passage in draft.passages] == ["One. Two.", "Three."]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"abstract": None, "pmid": 2}, "“abstract”: It is missing"),
        ({"abstract": "NA", "pmid": 2}, "“abstract”: It is missing"),
        ({"abstract": "#N/A", "pmid": 2}, "“abstract”: #N/A is a spreadsheet's error"),
        ({}, "“url”: No link could lead to it"),
        ({"pmid": "3.1E+07"}, r"“pmid”: “3.1E\+07” is not a PMID"),
        ({"url": "javascript:alert(1)"}, "“url”: .* is not one web address"),
        ({"pmid": 1, "abstract": "Another."}, "“pmid”: .*line 1 gives it another abstract"),
        ({"pmid": 2, "title": "a\0"}, r"“title”: It holds U\+0000"),
    ],
)
def test_a_bad_row_is_reported_with_its_line_and_field(row, message):
    content = json_lines({"abstract": ABSTRACT, "pmid": 1}, {"abstract": ABSTRACT, **row})
    with pytest.raises(UserError, match=f"papers.jsonl, line 2, field {message}"):
        read_papers(content.encode(), "papers.jsonl")


def test_a_file_with_only_a_header_is_refused():
    with pytest.raises(UserError, match="holds no papers"):
        read_papers(b"abstract,url\n", "papers.csv")


def test_a_file_can_give_what_the_flags_need():
    table = b"pmid,abstract,Retracted,preprint,species,publication types\n"
    [paper] = read_papers(table + b"1,It worked.,yes,TRUE,Animals; Mice,Review", "papers.csv")
    assert (paper.notice, paper.is_preprint) == ("retracted", True)
    assert (paper.species, paper.publication_types) == (("Animals", "Mice"), ("Review",))
    with pytest.raises(UserError, match="“maybe” is not “retracted”"):
        read_papers(table + b"1,It worked.,maybe,,,", "papers.csv")
