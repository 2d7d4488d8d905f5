import pytest

from ml.judging.assertion import assertion_of

CLAIM = "oats lower blood pressure"


@pytest.mark.parametrize(
    ("frame", "statement"),
    [
        ("A new study in The Lancet found that {}.", "Oats lower blood pressure."),
        ("In fact, {}, according to one trial (1).", "Oats lower blood pressure."),
        ("For dessert, scientists report that {}.", "Oats lower blood pressure."),
        ("Salt is bad for you, but {}, and so does rest.", "Oats lower blood pressure."),
        (
            "A trial failed to show that {}.",
            "A trial failed to show that oats lower blood pressure.",
        ),
        ("There is no evidence that {}.", "There is no evidence that oats lower blood pressure."),
        ("Among teenage boys, a study found {}.", "Among teenage boys, oats lower blood pressure."),
        (
            "A study of 90 older women found that {}.",
            "In 90 older women, oats lower blood pressure.",
        ),
        ("Doctors say {} in people with gout.", "Oats lower blood pressure in people with gout."),
        ("It seems {}, but only in mice.", "It seems oats lower blood pressure, but only in mice."),
    ],
)
def test_what_governs_a_claim_is_kept_and_the_rest_is_left_out(frame, statement):
    assert assertion_of(CLAIM, frame.format(CLAIM)).statement == statement


def test_a_claim_that_is_its_whole_sentence_loses_its_attribution():
    found = assertion_of("A randomised trial found that oats lower blood pressure.")
    assert found.statement == "Oats lower blood pressure."
    assert found.sources == ("A randomised trial found that",)


def test_fragments_do_not_lose_the_not_between_them():
    found = assertion_of(CLAIM, "Researchers say that oats do not lower blood pressure.")
    assert found.statement == "Oats do not lower blood pressure."


@pytest.mark.parametrize(
    ("claim", "leans"),
    [("This method halves the pain", True), ("The drops ease pain", True), (CLAIM, False)],
)
def test_only_a_claim_that_does_not_stand_alone_gets_the_sentence_before(claim, leans):
    before = "Doctors tried birch drops."
    assert assertion_of(claim, f"{claim}.", before).before == (before if leans else "")


def test_a_quote_is_spelt_as_the_sentence_has_it():
    found = assertion_of(CLAIM, f"A study of older women found that {CLAIM}.")
    assert found.quote((0, len("In older women"))) == "older women"
    assert assertion_of(CLAIM).quote((0, 4)) == "oats"
