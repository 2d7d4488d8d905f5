"""The rules that combine the models, with each model's answer given by the test."""

import pytest

from ml.evaluation.confidence import Decided, calibration_error, coverage
from ml.judging.cited import Panel, judge_cited
from ml.judging.records import CitedClaim
from ml.judging.roles import Role, roles_of
from ml.papers import PaperFacts
from ml.records import (
    CAUSAL,
    CORRELATIONAL,
    LABELS,
    NO_RELATION,
    NOT_ENOUGH_INFO,
    REFUTES,
    STANCE,
    STRENGTH,
    SUPPORTS,
    EvidencePrediction,
    LabelPrediction,
)
from ml.support.decision import Decision

CLAIM = "Oats lower blood pressure"
AGREES, OPPOSES = "Blood pressure fell with oats.", "Blood pressure rose with oats."
ASKS = "We hypothesised that oats lower blood pressure."
BELIEVED = "BACKGROUND: Oats are said to lower blood pressure."
NULL = "RESULTS: Oats did not change blood pressure."
LINKED = "Oats were associated with lower blood pressure."
ASIDE = "We enrolled nurses."
SCORES = {AGREES: 4.5, OPPOSES: 4.2, ASKS: 4.9, BELIEVED: 4.8, NULL: 3.5, LINKED: 4.4, ASIDE: 1.2}
STANCES = {OPPOSES: REFUTES, NULL: REFUTES, ASIDE: NOT_ENOUGH_INFO}
STRENGTHS = {CLAIM: CAUSAL, AGREES: CAUSAL, LINKED: CORRELATIONAL}


def sure(task, label):
    rest = 0.04 / (len(LABELS[task]) - 1)
    return LabelPrediction(label, {it: 0.96 if it == label else rest for it in LABELS[task]})


def judge(*passages, paper=None):
    def scores(examples):
        return [[SCORES.get(text, 1) for text in example.passages] for example in examples]

    def stance(example):
        found = tuple(sure(STANCE, STANCES.get(it, SUPPORTS)) for it in example.passages)
        return EvidencePrediction(found, {})

    panel = Panel(
        lambda examples: Decision().predict(examples, scores),
        lambda examples: list(map(stance, examples)),
        lambda examples: [sure(STRENGTH, STRENGTHS.get(it.text, NO_RELATION)) for it in examples],
    )
    return judge_cited([CitedClaim(CLAIM, passages, paper=paper or PaperFacts())], panel)[0]


@pytest.mark.parametrize(
    ("passages", "verdict", "reason", "deciding"),
    [
        ((ASIDE, AGREES), "supported", None, 1),
        ((ASIDE, OPPOSES), "unsupported", "contradicted", 1),
        ((AGREES, OPPOSES), "uncertain", "disputed", 1),
        ((ASKS, ASIDE), "uncertain", None, 0),
        ((ASKS, ASIDE, OPPOSES), "unsupported", "contradicted", 2),
        ((ASKS, ASIDE, AGREES), "supported", None, 2),
        ((BELIEVED, NULL), "unsupported", "contradicted", 1),
        ((ASIDE,), "unsupported", "unrelated", 0),
        ((), "unchecked", "no_abstract", None),
    ],
)
def test_only_a_finding_that_agrees_supports(passages, verdict, reason, deciding):
    found = judge(*passages)
    assert (found.verdict, found.reason, found.deciding) == (verdict, reason, deciding)
    assert (REFUTES in found.stances) == (reason in ("contradicted", "disputed"))


def test_a_cause_claimed_from_an_association_is_flagged_and_held_back():
    found = judge(ASIDE, LINKED)
    [flag] = found.flags
    assert (flag.kind, flag.evidence_words) == ("causal_overstatement", LINKED)
    assert found.verdict == "uncertain"


@pytest.mark.parametrize("passages", [("This was a randomised trial.", LINKED), (LINKED, AGREES)])
def test_an_experiment_or_a_causal_finding_is_no_overstatement(passages):
    assert (judge(*passages).verdict, judge(*passages).flags) == ("supported", ())


@pytest.mark.parametrize(
    ("paper", "verdict"),
    [(PaperFacts(notice="retracted"), "uncertain"), (PaperFacts(is_preprint=True), "supported")],
)
def test_a_preprint_is_flagged_but_only_graver_flags_hold_a_verdict_back(paper, verdict):
    found = judge(AGREES, paper=paper)
    assert (found.verdict, len(found.flags)) == (verdict, 1)


def test_roles_come_from_headings_or_else_from_wording():
    assert roles_of(["Oats help.", "They did not."], ["Background", "Results"]) == [
        Role.BACKGROUND,
        Role.FINDING,
    ]
    plain = ["Oats may help.", "We tested whether they do.", ASIDE, "As we hypothesised, they did."]
    assert roles_of(plain) == [Role.BACKGROUND, Role.QUESTION, Role.FINDING, Role.FINDING]


@pytest.mark.parametrize(
    ("opening", "ending", "role"),
    [
        ("Naps are widely believed to help.", "Pressure fell.", Role.BELIEF),
        ("Earlier studies suggest that naps help.", "The groups did not differ.", Role.BELIEF),
        ("Earlier studies suggest that naps help.", "Pressure fell.", Role.BACKGROUND),
    ],
)
def test_a_belief_or_what_a_null_result_tested_is_no_evidence(opening, ending, role):
    assert roles_of([opening, ending]) == [role, Role.FINDING]


def test_coverage_takes_the_surest_first_and_calibration_compares_with_accuracy():
    decisions = [Decided(0.5, False), Decided(0.9, True), Decided(0.5, True), Decided(0.9, True)]
    points = coverage(decisions)
    assert points[4] == {"share": 0.5, "threshold": 0.9, "accuracy": 1}
    assert points[-1] == {"share": 1, "threshold": 0.5, "accuracy": 0.75}
    assert calibration_error(decisions) == pytest.approx(0.05)
