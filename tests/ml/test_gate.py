"""The gate over many simulated runs, and at each of its limits."""

import random
from dataclasses import replace

import pytest

from ml.evaluation import compare
from ml.evaluation.comparison import compare_false_passes
from ml.evaluation.gate import Measured, decide
from ml.records import JudgeExample, JudgePrediction

PASSED = JudgePrediction("supported", None, 0.9, 0)
REFUSED = JudgePrediction("unsupported", "unrelated", 0.9, 0)
TRUE, FALSE = (JudgeExample("", (), outcome=it) for it in ("supported", "unrelated"))


def measure(claims, old, new, papers=None):
    papers = papers or range(len(claims))
    right = compare("judge", claims, old, new, papers)
    return Measured(right, right, compare_false_passes(claims, old, new, papers))


def simulate(draw, old, new):
    """Claims about 30 papers, and the verdicts of two judges that are right this often.

    A judge that misreads a paper gets most of that paper's claims wrong.
    """
    papers = [paper for paper in range(30) for _ in range(draw.choice([1, 1, 2, 4, 10]))]
    claims = [draw.choice([TRUE, TRUE, FALSE]) for _ in papers]

    def verdicts(accuracy):
        understands = {paper: draw.random() < accuracy for paper in range(30)}
        rights = (
            understands[it] if draw.random() < 0.9 else draw.random() < accuracy for it in papers
        )
        return [
            PASSED if it == (claim is TRUE) else REFUSED
            for claim, it in zip(claims, rights, strict=True)
        ]

    return claims, verdicts(old), verdicts(new), papers


def share_activated(runs, old, new, *, knows_papers=True):
    draw = random.Random(1)
    simulated = (simulate(draw, old, new)[: 4 if knows_papers else 3] for _ in range(runs))
    return sum(decide(measure(*it), gives_verdicts=True).is_better for it in simulated) / runs


def test_a_model_that_is_no_better_is_activated_in_at_most_5_percent_of_runs():
    assert share_activated(200, 0.7, 0.7) <= 0.05


def test_it_would_be_activated_more_often_if_the_claims_of_a_paper_counted_as_independent():
    assert share_activated(40, 0.7, 0.7, knows_papers=False) > 0.05


def test_a_clearly_better_model_is_activated_in_most_runs():
    assert share_activated(40, 0.55, 0.95) >= 0.8


def passing(true, false, of):
    """Verdicts that pass this many of the true claims, and of the false ones."""
    counts = zip((true, false), of, strict=True)
    return [PASSED if at < passed else REFUSED for passed, total in counts for at in range(total)]


def measure_passing(old, new, of=(40, 20), papers=None):
    claims = [TRUE] * of[0] + [FALSE] * of[1]
    return measure(claims, passing(*old, of), passing(*new, of), papers)


@pytest.mark.parametrize(
    ("old", "new", "of", "reason"),
    [
        ((0, 0), (20, 0), (20, 10), "It is better"),
        ((0, 0), (19, 0), (19, 10), "Too little is held out"),
        ((0, 0), (21, 0), (21, 9), "Too few false claims"),
        ((20, 0), (40, 1), (40, 20), "It is better"),
        ((20, 0), (40, 2), (40, 20), "More false claims"),
        ((0, 0), (40, 7), (40, 200), "More false claims"),
        ((20, 0), (25, 0), (40, 20), "Its lead could be chance"),
        ((20, 0), (20, 0), (40, 20), "It is no better"),
        ((40, 0), (20, 0), (40, 20), "It is worse"),
    ],
)
def test_each_limit_is_named(old, new, of, reason):
    decision = decide(measure_passing(old, new, of), gives_verdicts=True)
    assert decision.reason.startswith(reason)
    assert decision.is_better == (reason == "It is better")


def test_the_p_value_of_a_few_differences_is_exact():
    assert measure_passing((20, 0), (25, 0)).own.p_value == 2 / 2**5


def test_many_claims_about_few_papers_are_too_little():
    measured = measure_passing((0, 0), (40, 0), papers=[at % 9 for at in range(60)])
    assert "far: 60. Papers or articles: 9." in decide(measured, gives_verdicts=True).reason


@pytest.mark.parametrize(
    ("verdicts", "gives_verdicts", "is_better"),
    [
        ((20, 0), False, True),
        ((20, 0), True, False),
        ((5, 0), False, False),
        ((20, 3), False, False),
    ],
)
def test_a_better_own_figure_counts_only_if_the_verdicts_allow(verdicts, gives_verdicts, is_better):
    own = measure_passing((0, 0), (40, 0)).own
    measured = replace(measure_passing((20, 0), verdicts), own=own)
    assert decide(measured, gives_verdicts=gives_verdicts).is_better == is_better
