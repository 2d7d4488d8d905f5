import json

import pytest
from django.core.management import call_command

from corpus.evidence.files import read_documents
from corpus.files.archives import Member
from corpus.files.papers import read_papers
from corpus.reading import read_article
from jobs.errors import UserError

MEDLINE = """PMID- 20000007
DP  - 2021 Mar
TI  - Cocoa and gout in Malmö
      nurses.
AB  - AIM: Gout hurts. RESULTS: Attacks fell by 12% (p < 0.05), at $3 a cup or $90
      a month.
JT  - Joint Notes
AID - 10.1000/cocoa_7 [doi]
"""
RIS = """TY  - JOUR
T1  - Cocoa and gout in Malmö nurses.
JF  - Joint Notes
Y1  - 2021/03//
N2  - AIM: Gout hurts. RESULTS: Attacks fell by 12% (p < 0.05),
at $3 a cup or $90 a month.
UR  - file:///cocoa.pdf; https://doi.org/10.1000/cocoa_7
C3  - PUBMED 20000007,EMBASE 5
ER  -
"""
BIBTEX = r"""% Saved by hand
@string{jn = {Joint Notes}}
@Article{lind21,
  Title = {Cocoa and {gout} in Malm{\"o} nurses.}, journal = jn, year = 2021,
  abstract = {AIM: Gout hurts. RESULTS: Attacks fell by 12% (\textit{p} {\textless} 0.05),
    at $3 a cup or $90 a month.},
  % From the publisher
  doi = {10.1000/cocoa\_7}, pmid = "20000007",
}
"""
CSL = json.dumps(
    [
        {
            "type": "article-journal",
            "title": "Cocoa and <i>gout</i> in Malmö nurses.",
            "container-title": "Joint Notes",
            "issued": {"date-parts": [["2021", 3]]},
            "abstract": "AIM: Gout hurts. RESULTS: Attacks fell by 12% (p < 0.05), at $3 a cup "
            "or $90 a month.",
            "DOI": "10.1000/COCOA_7",
            "note": "Publisher: Joint Press\nPMID: 20000007",
        }
    ],
    indent=1,
)
LISTS = {"list.nbib": MEDLINE, "list.ris": RIS, "list.bib": BIBTEX, "list.json": CSL}
BOOK = "TY  - BOOK\nTI  - Drinks\nER  - \n"


def read(text, name="list.txt", note=lambda *_: None):
    return read_papers(text.encode(), name, note)


@pytest.mark.parametrize("name", LISTS)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_every_format_gives_the_same_paper_whatever_its_name(name, encoding, line_end):
    [paper] = read_papers(LISTS[name].replace("\n", line_end).encode(encoding), "export.txt")
    assert (paper.title, paper.journal) == ("Cocoa and gout in Malmö nurses.", "Joint Notes")
    assert (paper.doi, paper.pmid, paper.year) == ("10.1000/cocoa_7", "20000007", 2021)
    assert [(each.section, each.text) for each in paper.passages] == [
        ("AIM", "Gout hurts."),
        ("RESULTS", "Attacks fell by 12% (p < 0.05), at $3 a cup or $90 a month."),
    ]


@pytest.mark.parametrize("name", LISTS)
def test_an_import_stores_papers_and_no_article(project, tmp_path, name):
    (tmp_path / name).write_text(LISTS[name])
    call_command("import_file", str(tmp_path), project=project.name)
    assert (project.papers.get().pmid, project.articles.count()) == ("20000007", 0)


@pytest.mark.parametrize("name", LISTS)
def test_the_evidence_library_takes_the_abstracts(name):
    members = [Member.holding(LISTS[name].encode(), name)]
    [document] = read_documents(members, name, lambda _: None).documents
    assert (document.url, len(document.sentences)) == ("https://doi.org/10.1000/cocoa_7", 2)


@pytest.mark.parametrize("text", [MEDLINE, RIS, BIBTEX])
def test_a_list_is_not_checked_as_a_story(text):
    with pytest.raises(UserError, match=r"list of references.*as papers"):
        read_article(text)


@pytest.mark.parametrize("text", [MEDLINE, RIS, BIBTEX])
def test_files_that_were_joined_give_all_their_papers(text):
    papers = read(text + "\ufeff" + text.replace("7", "8"))
    assert [each.pmid for each in papers] == ["20000007", "20000008"]


@pytest.mark.parametrize("text", [MEDLINE, RIS])
@pytest.mark.parametrize("change", [(" ", "\xa0"), (" - ", " – ")])
def test_a_list_copied_from_a_page_or_a_document_reads_the_same(text, change):
    assert read(text.replace(*change)) == read(text)


def test_pubmeds_format_gives_what_the_flags_need():
    [paper] = read(MEDLINE + "PT  - Review\nMH  - *Mice, Obese/blood\nRIN - Joint Notes. 2022\n")
    assert (paper.publication_types, paper.species) == (("Review",), ("Mice",))
    assert paper.notice == "retracted"


@pytest.mark.parametrize(
    ("lines", "pmid"),
    [
        ("DB  - Scopus\nC2  - 77", "77"),
        ("DB  - Embase\nMedline\nC5  - 77\nAN  - 5", "77"),
        ("DP  - NLM\nAN  - 77", "77"),
        ("DB  - CINAHL\nAN  - 77", ""),
        ("N1  - Comment in: Joint Notes. PMID: 77", ""),
    ],
)
def test_a_number_in_ris_is_a_pmid_only_where_it_is_known_to_be(lines, pmid):
    assert read(f"TY  - JOUR\nDO  - 10.1000/a\n{lines}\nER  - ")[0].pmid == pmid


def test_latex_loses_no_sign_or_power():
    latex = (
        r"Of 10$^{5}$ or 10\textsuperscript{6} cells, ~4\% & more ($p \leq 0.1$) \href{a}{died}."
    )
    [paper] = read(f"@misc{{a, doi={{10.1000/a}}, abstract={{{latex}}}}}")
    assert paper.passages[0].text == "Of 10⁵ or 10⁶ cells, ~4% & more (p ≤0.1) died."


def test_what_is_left_out_is_said():
    notes = []
    text = RIS + BOOK + RIS.replace("hurts", "aches") + "TY  - JOUR\nDO  - 10.1000/b\nER  - "
    papers = read(text, note=lambda what, place: notes.append(f"{place.item} {what}"))
    assert [len(each.passages) for each in papers] == [2, 0]
    expected = ["2 Entries left out, as they have no DOI", "3 Entries left out", "4 Papers with no"]
    assert [note[: len(start)] for note, start in zip(notes, expected, strict=True)] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOOK * 2, "lists 2 references, but none has a DOI"),
        (RIS + RIS.removesuffix("ER  -\n"), "item 2: It is cut off"),
        (BIBTEX.removesuffix("}\n"), "line 3: It is not whole BibTeX"),
        (BIBTEX.replace("2021,", "2021, stray"), "line 3: It is not whole BibTeX"),
        (BIBTEX.replace("{gout}", "{" * 2000 + "}" * 2000), "Its LaTeX cannot be read"),
        ("Nothing here.", "holds no entry in RIS"),
        ("<xml><records><record/></records></xml>", "in EndNote XML, which cannot be read"),
        ("%0 Journal Article\n%T Cocoa\n", "EndNote's tagged format"),
        ("1. Joint Notes. 2021;4:1.\n\nCocoa.\n\nDOI: 10.1000/a\nPMID: 7\n", "PubMed's layouts"),
    ],
)
def test_a_list_that_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        read(text, "list.ris")


def test_the_evidence_library_cleans_an_abstracts_tags():
    members = [Member.holding(b"abstract,doi\n<p>It fell</p><p>It rose</p>,10.1000/a", "a.csv")]
    [document] = read_documents(members, "a.csv", lambda _: None).documents
    assert document.sentences == ("It fell", "It rose")
