import pytest

from corpus.files.papers import read_papers
from corpus.library import add_papers
from corpus.papers import keys_of
from jobs.errors import UserError
from tests.support.files import delimited, json_lines, workbook
from tests.support.replay import Record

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
        ("pmid", "PUBMED 31000002", "31000002"),
        ("doi", "10.1000/s1–02.\u200b", "10.1000/s1-02"),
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
        ({"abstract": None, "url": "https://j.example/2"}, "“abstract”: It is missing"),
        ({"abstract": "NA", "url": "https://j.example/2"}, "“abstract”: It is missing"),
        ({"abstract": ["Tea helps."] * 5001, "pmid": 2}, "“abstract”: .*limit of 50,000"),
        ({"abstract": "<p>Tea.</p>" * 5000, "pmid": 2}, "“abstract”: .*limit of 50,000"),
        ({"abstract": "#N/A", "pmid": 2}, "“abstract”: #N/A is a spreadsheet's error"),
        ({}, "“url”: No link could lead to it"),
        ({"pmid": "3.1E+07"}, r"“pmid”: “3.1E\+07” is not a PMID"),
        ({"url": "javascript:alert(1)"}, "“url”: .* is not one web address"),
        ({"pmid": 1, "abstract": "Another."}, "“pmid”: .*line 1 gives it another abstract"),
        ({"pmid": 2, "title": "Total", "abstract": ""}, "“title”: This is a row of totals"),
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


def test_a_pmid_of_zero_is_none_and_joins_no_papers():
    table = b"pmid,doi,abstract\n0,10.1000/a,Tea helped.\n0,10.1000/b,Milk did not."
    assert [keys_of(each) for each in read_papers(table, "a.csv")] == [
        ["doi:10.1000/a"],
        ["doi:10.1000/b"],
    ]


@pytest.mark.parametrize("between", [" ", "; ", ",", "\n", " | "])
def test_a_paper_is_filed_under_each_url_of_its_cell(between):
    draft = paper(url=between.join(["https://j.example/gout", "https://pubmed.gov/7"]))
    assert {"pmid:7", "url:j.example/gout"} <= set(keys_of(draft))


def test_papers_that_share_an_address_stay_two_papers(project):
    urls = "https://j.example/ https://j.example/issue"
    rows = json_lines(*({"doi": f"10.1000/{n}", "url": urls, "title": n} for n in "ab"))
    add_papers(project, read_papers(rows.encode(), "papers.jsonl"))
    assert sorted(project.papers.values_list("title", flat=True)) == ["a", "b"]


@pytest.mark.parametrize(
    "abstract",
    [
        "<jats:sec id='s1'><jats:title>Aim</jats:title><jats:p>Gout hurts.</jats:p></jats:sec>"
        "<jats:title>Results</jats:title><jats:p>It fell (<jats:italic>p</jats:italic>&lt;.01)"
        "</jats:p><jats:p>Urate was 10<jats:sup>2</jats:sup>.</jats:p>",
        '<H3 class="x">Aim</H3><P>Gout hurts.</P><b>Results:</b> It fell (<i>p</i><.01)<br/>'
        "Urate was 10<sup>2</sup>.",
        '<AbstractText Label="Aim">Gout hurts.</AbstractText><AbstractText Label="Results">'
        "It fell (p&lt;.01)<p>Urate was 10&#178;.</p></AbstractText>",
        "&lt;h4&gt;Aim&lt;/h4&gt;Gout hurts.&lt;h4&gt;Results&lt;/h4&gt;It fell (p&lt;.01)"
        "&lt;p&gt;Urate was 10².",
        "Aim: Gout hurts. Results: It fell (p&lt;.01)\n\nUrate was 10&sup2;.",
    ],
)
def test_an_abstracts_tags_become_sections_and_sentences(abstract):
    assert [(each.section, each.text) for each in paper(pmid=1, abstract=abstract).passages] == [
        ("Aim", "Gout hurts."),
        ("Results", "It fell (p<.01)"),
        ("Results", "Urate was 10²."),
    ]


def test_signs_that_are_no_tags_stay():
    text = "Those aged <a year or >5 had R&D values <b and >c."
    assert [each.text for each in paper(pmid=1, abstract=text).passages] == [text]


@pytest.mark.parametrize(
    "table", ["pmid,abstract\n11,", "PMID,Title,Authors\n11,Tea,Lind", "pmid\n11"]
)
def test_a_paper_with_no_abstract_is_looked_up_when_cited(project, services, cite, run_jobs, table):
    services.hold(Record(pmid="11"))
    add_papers(project, read_papers(table.encode(), "papers.csv"))
    [citation] = cite("https://pubmed.gov/11")
    run_jobs("intake")
    citation.refresh_from_db()
    assert (citation.state, citation.abstract.source) == ("resolved", "pubmed")
