"""Inputs with the traits of public bug reports, and other programs' lists of references."""

import json

import pytest
from django.core.management import call_command

from corpus.files.papers import read_papers
from jobs.errors import UserError


def test_each_case_gives_its_result(shared, db, capfd):
    folder = shared / "samples/faults"
    cases = json.loads((folder / "cases.json").read_text())
    wrong = []
    for case in cases:
        for command in case["commands"]:
            call_command(*(word.replace("{}", str(folder / case["file"])) for word in command))
        output = capfd.readouterr().out
        wrong += [(case["file"], "lacks", each) for each in case["holds"] if each not in output]
        wrong += [(case["file"], "holds", each) for each in case["lacks"] if each in output]
    assert (len(cases), wrong) == (18, [])


@pytest.mark.parametrize(
    ("pattern", "mark"), [("_baseline_[!g]*.ris", "TY  -"), ("*.nbib", "PMID-"), ("*.txt", "PMID-")]
)
def test_every_record_of_a_real_export_is_a_paper(shared, pattern, mark):
    files = list((shared / "samples/bibliographies").glob(pattern))
    assert files
    for file in files:
        papers = read_papers(file.read_bytes(), file.name)
        assert len(papers) == file.read_text().count(mark), file.name
        assert all(paper.title and (paper.doi or paper.pmid) for paper in papers), file.name


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("_baseline_googlescholar.ris", "10 references, but none has a DOI"),
        ("averroes.bib", "none has a DOI"),
        ("bibtex-csl.json", "none has a DOI"),
        ("endnotexml-reader.xml", "EndNote XML"),
    ],
)
def test_a_real_export_that_gives_no_paper_says_why(shared, name, cause):
    with pytest.raises(UserError, match=cause):
        read_papers((shared / "samples/bibliographies" / name).read_bytes(), name)
