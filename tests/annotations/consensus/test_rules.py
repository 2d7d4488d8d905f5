import pytest

from annotations.answers.prefilling import outcome_of, prefill
from annotations.consensus.rules import consensus_of, mean_ratings
from annotations.verdicts.ratings import verdict_from_ratings
from tests.support.builders import ratings


@pytest.mark.parametrize(
    ("scores", "finding"),
    [
        ((1, 5, 2), ("supported", "", 1)),
        ((4.5, 1), ("supported", "", 0)),
        ((1, 4), ("uncertain", "", 1)),
        ((3, 1), ("uncertain", "", 0)),
        ((1, 2.5), ("unsupported", "unrelated", 1)),
        ((4, "x"), ("unsupported", "contradicted", 1)),
        ((5, "x"), ("uncertain", "disputed", 1)),
    ],
)
def test_the_verdict_of_peoples_ratings(scores, finding):
    assert verdict_from_ratings(ratings(*scores)["ratings"]) == finding


def test_means_are_unrounded_and_keep_anyones_mark():
    assert mean_ratings([ratings(4, 1, 5), ratings(5, 1, "x")]) == ratings(4.5, 1, "x")


@pytest.mark.parametrize(
    ("answers", "dispute"),
    [
        ([(5, 1), (5, 3)], ""),
        ([(2, 1), (1, 1)], ""),
        ([("x", 1), ("x", 2)], ""),
        ([(4, 1), (5, 1)], "verdicts"),
        ([("x", 1), (2, 1)], "marks"),
        ([("x", 1), (1, "x")], "marks"),
        ([(3, 1)], "uncertain"),
        ([(3, 1), (1, 3)], "uncertain"),
        ([(5, 1), (1, 5)], "uncertain"),
    ],
)
def test_which_ratings_go_to_review(answers, dispute):
    assert consensus_of("rating", [ratings(*scores) for scores in answers]).dispute == dispute


@pytest.mark.parametrize(
    ("scores", "outcome"), [((1, 5), "accepted"), ((1, 4), "edited"), ((2, "x"), "rejected")]
)
def test_ratings_are_compared_with_the_scores_that_were_shown(scores, outcome):
    assert outcome_of("rating", ratings(0.9, 4.5), ratings(*scores)) == outcome


@pytest.mark.parametrize(
    ("scores", "verdict", "shown"),
    [
        ((3.4, 4.1), "supported", (3, 5)),
        ((1.2, 4.6), "uncertain", (1, 4)),
        ((1.2, 2.4), "uncertain", (1, 3)),
        ((2.6, 2.7), "unsupported", (2, 2)),
    ],
)
def test_accepting_a_models_scores_gives_the_models_verdict(scores, verdict, shown):
    suggested = ratings(*scores) | {"verdict": verdict, "deciding": 1}
    assert prefill("rating", suggested) == ratings(*shown)
    assert verdict_from_ratings(ratings(*shown)["ratings"]).label == verdict


@pytest.mark.parametrize(
    ("scores", "verdict", "reason", "shown"),
    [
        ((4.8, "x", 3.2), "unsupported", "contradicted", (4, "x", 3)),
        ((4.8, 4.9, 3.2), "unsupported", "contradicted", (4, "x", 3)),
        ((3.6, "x", 1.2), "uncertain", "disputed", (5, "x", 1)),
        (("x", 4.9, 1.2), "uncertain", "", (2, 4, 1)),
        (("x", 4.9, 1.2), "supported", "", (2, 5, 1)),
    ],
)
def test_accepting_gives_the_models_reason_too(scores, verdict, reason, shown):
    suggested = ratings(*scores) | {"verdict": verdict, "reason": reason, "deciding": 1}
    assert prefill("rating", suggested) == ratings(*shown)
    assert verdict_from_ratings(ratings(*shown)["ratings"]) == (verdict, reason, 1)
