"""The second reading of a claim, with passages from its paper's body."""

import pytest

from ml.judging.roles import is_others_work
from ml.papers import BodyText
from tests.ml.test_judge import judge

BODY = (
    BodyText("Pine tar ointment heals chapped lips.", "Introduction", cites_others=True),
    BodyText("Volunteers kept a diary of coughs and headaches.", "Methods"),
    BodyText("Birch drops reduced headaches by 40% compared with placebo (p = 0.01).", "Results"),
    BodyText("Coughs were as frequent with birch drops as with placebo.", "Results"),
)


@pytest.mark.parametrize(
    ("passage", "is_cited"),
    [
        (BodyText("Smoking causes cancer.", "1. Introduction"), True),
        (BodyText("In this trial we gave birch drops to women.", "Introduction"), False),
        (BodyText("Tea lowered stress in a Welsh cohort.", "Discussion", cites_others=True), True),
        (BodyText("We showed previously that tea calms.", "Discussion", cites_others=True), True),
        (BodyText("Our results agree with theirs.", "Discussion", cites_others=True), False),
        (BodyText("Tea lowered stress.", "Discussion"), False),
        (BodyText("Stress fell on the usual scale.", "Results: Stress", cites_others=True), False),
        (BodyText("Tea calms mice.", "Results and discussion", cites_others=True), True),
    ],
)
def test_a_papers_own_work_is_told_from_what_it_cites(passage, is_cited):
    assert is_others_work(passage) is is_cited


@pytest.mark.models
def test_the_body_is_not_read_when_the_abstract_decides():
    found = judge("Birch drops shortened colds by two days", body=BODY)
    assert (found.verdict, found.from_body) == ("supported", ())


@pytest.mark.models
def test_a_figure_that_only_the_body_gives_passes_but_never_skips_review():
    claim = "Birch drops reduced headaches by 40%"
    assert judge(claim).verdict != "supported"
    found = judge(claim, body=BODY)
    assert (found.verdict, found.is_trusted) == ("supported", False)
    assert found.from_body[found.deciding - 3] == 2
    assert judge("Birch drops reduced headaches by 70%", body=BODY).verdict != "supported"


@pytest.mark.models
def test_a_tables_row_decides_a_figure_and_not_its_caption():
    table = (
        BodyText("Women who reported each side effect during the trial.", "Results: Table 1"),
        BodyText("Rash — Birch drops: 21 (14%); Placebo: 6 (4%)", "Results: Table 1"),
    )
    found = judge("In the trial, 14% of the women on birch drops reported a rash", body=table)
    assert found.from_body[found.deciding - 3] == 1


@pytest.mark.models
def test_what_the_paper_only_cites_is_flagged_and_does_not_pass():
    found = judge("Pine tar ointment heals chapped lips", body=BODY)
    assert found.verdict == "uncertain"
    assert (found.flags[0].kind, found.flags[0].evidence_words) == ("others_work", BODY[0].text)
