import pytest

from ml.datasets.formats import read_json_lines
from ml.judging.uncited import judge_uncited
from ml.records import (
    NOT_ENOUGH_INFO,
    REFUTES,
    SUPPORTS,
    EvidenceExample,
    EvidencePrediction,
    LabelPrediction,
)
from ml.voting import (
    article_label,
    contribution,
    four_way_label,
    log_likelihood_ratio,
    majority_label,
)

PRIORS = {SUPPORTS: 0.4, REFUTES: 0.1, NOT_ENOUGH_INFO: 0.5}
FOR = LabelPrediction(SUPPORTS, {SUPPORTS: 0.9, REFUTES: 1 / 41, NOT_ENOUGH_INFO: 0.1 - 1 / 41})
AGAINST = LabelPrediction(
    REFUTES, {SUPPORTS: 0.05, REFUTES: 25 / 29, NOT_ENOUGH_INFO: 4 / 29 - 0.05}
)
ASIDE = LabelPrediction(NOT_ENOUGH_INFO, {SUPPORTS: 0.099, REFUTES: 0.001, NOT_ENOUGH_INFO: 0.9})


def test_the_four_way_rule_gives_every_published_claim_label(shared):
    rows = read_json_lines(shared / "data/climate_fever/climate-fever.jsonl")
    found = [four_way_label([it["evidence_label"] for it in row["evidences"]]) for row in rows]
    assert len(found) == 1535
    assert found == [row["claim_label"] for row in rows]


@pytest.mark.parametrize(
    ("passages", "majority", "verdict", "reason", "deciding"),
    [
        ((ASIDE, ASIDE, FOR), SUPPORTS, "supported", None, 2),
        ((ASIDE, AGAINST), REFUTES, "unsupported", "contradicted", 1),
        ((FOR, FOR, AGAINST), SUPPORTS, "uncertain", "disputed", 2),
        ((AGAINST, FOR), NOT_ENOUGH_INFO, "uncertain", "disputed", 0),
        ((ASIDE,), NOT_ENOUGH_INFO, "uncertain", None, 0),
        ((), NOT_ENOUGH_INFO, "unsupported", "unrelated", None),
    ],
)
def test_mixed_evidence_may_win_the_vote_but_is_never_supported(
    passages, majority, verdict, reason, deciding
):
    prediction = EvidencePrediction(passages, PRIORS)
    found = judge_uncited(EvidenceExample("Ice melts", ("It does.",) * len(passages)), prediction)
    assert majority_label(prediction.labels) == majority
    assert (found.verdict, found.reason, found.deciding) == (verdict, reason, deciding)


@pytest.mark.parametrize(
    ("stances", "verdict", "flags"),
    [((FOR, ASIDE), "uncertain", ["number_mismatch"]), ((ASIDE, FOR), "supported", [])],
)
def test_the_claims_figure_must_be_in_a_passage_that_supports_it(stances, verdict, flags):
    passages = ("Floods hit the valley.", "Some 4,000 people left their homes.")
    example = EvidenceExample("Floods drove 4,000 people from their homes", passages)
    found = judge_uncited(example, EvidencePrediction(stances, PRIORS))
    assert (found.verdict, [flag.kind for flag in found.flags]) == (verdict, flags)
    assert found.scores[stances.index(ASIDE)] < 3 < 4 < found.scores[stances.index(FOR)]


@pytest.mark.parametrize(("chance", "ratio"), [(0.2, 0), (1 / 41, -1), (5 / 7, 1)])
def test_the_ratio_is_the_log_odds_less_those_of_the_priors(chance, ratio):
    assert log_likelihood_ratio(chance, PRIORS) == pytest.approx(ratio, abs=1e-9)


def test_certainty_is_clamped():
    assert [round(log_likelihood_ratio(it, PRIORS), 2) for it in (0, 1)] == [-2.40, 3.60]


def test_an_irrelevant_passage_does_not_count_as_support():
    assert contribution(EvidencePrediction((ASIDE, ASIDE), PRIORS)) == 0
    mixed = EvidencePrediction((FOR, ASIDE, AGAINST), PRIORS)
    assert contribution(mixed) == pytest.approx(-1 + 1.39794)


def test_the_sign_of_the_sum_decides_the_article():
    labels = [article_label(it) for it in ([-1, 1.4], [-1, 0.4], [-1, 1], [])]
    assert labels == [REFUTES, SUPPORTS, NOT_ENOUGH_INFO, NOT_ENOUGH_INFO]
