import json

import pytest

from corpus.files.papers import read_papers
from jobs.errors import UserError
from verification.pipeline.predicting import read_examples


def facts_of(paper):
    line = json.dumps({"claim": "Oats ease cramp", "abstract": ["They do."], "paper": paper})
    [cited] = read_examples("support", line)
    return cited.paper


def filed(paper):
    row = json.dumps({"abstract": "They do.", "pmid": "1", **paper})
    [draft] = read_papers(row.encode(), "papers.jsonl")
    return draft


@pytest.mark.parametrize(
    ("paper", "notice"),
    [
        ({"retracted": "yes"}, "retracted"),
        ({"is_retracted": 1}, "retracted"),
        ({"Retraction Status": "Withdrawn"}, "retracted"),
        ({"notice": "corrected", "retracted": True}, "retracted"),
        ({"notice": "Retracted after an expression of concern"}, "retracted"),
        ({"retracted": False, "expression_of_concern": True}, "concern"),
        ({"retraction_status": "not_retracted"}, ""),
        ({"retraction": None}, ""),
    ],
)
def test_predict_and_a_file_of_papers_read_the_same_notice(paper, notice):
    assert facts_of(paper).notice == filed(paper).notice == notice


def test_a_papers_other_facts_take_a_files_spellings():
    facts = facts_of({"preprint": "yes", "MeSH terms": "Animals; Mice"})
    assert (facts.is_preprint, facts.species) == (True, ("Animals", "Mice"))


def test_a_notice_that_cannot_be_understood_is_named():
    with pytest.raises(UserError, match="Line 1: the paper's “retracted”: “perhaps” is not"):
        facts_of({"retracted": "perhaps"})
