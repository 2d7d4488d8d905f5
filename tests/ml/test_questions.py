"""What the trained judge is given to read."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.judging.phrases import clause_around, windows
from ml.judging.premise import best_passages
from ml.judging.questions import CLAIM_WINDOW, questions_for
from ml.judging.records import CitedClaim
from ml.judging.roles import Role
from ml.judging.statistics import in_words


@pytest.mark.parametrize(
    ("passage", "read"),
    [
        ("Risk fell (HR 0.77; 95% CI, 0.65-0.91; P=.002).", "Risk fell (HR 0.77)."),
        ("Risk fell (HR 0.90; 95% CI 0.71 to 1.12).", "Risk fell (HR 0.90; not significant)."),
        ("The ratio was 0·75 (0·25 to 2·16).", "The ratio was 0.75 (not significant)."),
        ("Pain eased (p = 0.31).", "Pain eased (not significant)."),
        ("Doses were 2.5 (1 or 2 a day).", "Doses were 2.5 (1 or 2 a day)."),
    ],
)
def test_statistics_become_words(passage, read):
    assert in_words(passage) == read


def test_a_ratio_is_spelt_out_for_a_claim_with_a_percentage_and_an_abbreviation_once():
    passages = ("We gave birch drops (BD).", "BD cut colds (RR 0.77).", "BD was safe.")
    [question] = questions_for(CitedClaim("birch drops cut colds by 23%", passages))
    assert question.premise([1, 2]) == [
        "birch drops (BD) cut colds (RR 0.77, or 23% lower).",
        "BD was safe.",
    ]


def test_the_passage_on_who_took_part_is_read_and_a_mere_belief_is_not():
    long = " and so on" * 28
    passages = [f"Oats eased pain{long}", f"Pain fell{long}", f"We enrolled nurses{long}", "So."]
    roles = [Role.FINDING] * 3 + [Role.BELIEF]
    assert best_passages("Oats ease pain in nurses", passages, [6, 1, 0, 9], roles) == [0, 2]


@given(st.text("ab ,.", max_size=300), st.integers(8, 40), st.integers(0, 3))
def test_windows_leave_nothing_out(text, size, overlap):
    found = list(windows(text, size, overlap=overlap))
    assert {at for start, end in found for at in range(start, end)} == set(range(len(text)))
    assert all(end - start <= size for start, end in found)


def test_the_ends_of_a_long_claim_and_a_long_passage_are_read():
    claim = "oats ease pain, " * 80 + "and also cure cancer"
    questions = questions_for(CitedClaim(claim, ("In one group, " * 200 + "pain did not ease.",)))
    assert questions[-1].statement.endswith("cure cancer.")
    assert max(len(it.statement) for it in questions) <= CLAIM_WINDOW
    assert questions[0].parts[-1].text.endswith("did not ease.")


def test_a_quote_keeps_its_brackets_whole_and_drops_the_heading():
    text = "RESULTS Of these, 21% (81, or so) stopped; " + "the rest went on and " * 5 + "ended."
    assert text[slice(*clause_around(text, 19))] == "Of these, 21% (81, or so) stopped"
