import math
import subprocess
import sys
from collections import Counter
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from annotations.quality.agreement import Agreement
from annotations.quality.coefficients import ordinal_alpha, weighted_kappa
from annotations.quality.readings import ALPHA, KAPPA, figure
from annotations.quality.spans import agree_by_overlap, agree_exactly

SCALE = [1, 2, 3, 4, 5]
generated = settings(max_examples=150, deadline=None, derandomize=True, database=None)


@st.composite
def rated_items(draw):
    """Items by rater by passage. Not everybody rates everything, or uses the whole scale."""
    score = st.sampled_from(draw(st.lists(st.sampled_from(SCALE), min_size=1, unique=True)))
    answers = st.lists(st.lists(score, min_size=1, max_size=5), min_size=1, max_size=4)
    return draw(st.lists(answers, min_size=1, max_size=8))


def figures_of(items):
    agreement = Agreement()
    for answers in items:
        agreement.add_scores(answers)
    return agreement.figures()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("weights", ["linear", "quadratic"])
@generated
@given(items=rated_items())
def test_kappa_equals_scikit_learns(weights, items):
    pairs = [
        pair
        for answers in items
        for first, second in combinations(answers, 2)
        for pair in zip(first, second, strict=False)
    ]
    expected = math.nan
    if pairs:
        expected = cohen_kappa_score(*zip(*pairs, strict=True), labels=SCALE, weights=weights)
    found = figures_of(items)[f"kappa_{weights}"]
    assert found["n"] == len(pairs)
    assert found["value"] == (None if math.isnan(expected) else pytest.approx(expected, abs=1e-9))


@pytest.mark.filterwarnings("ignore")
@generated
@given(items=rated_items())
def test_alpha_equals_the_krippendorff_packages(items):
    table = np.full((4, 5 * len(items)), np.nan)
    for number, answers in enumerate(items):
        for rater, scores in enumerate(answers):
            table[rater, 5 * number : 5 * number + len(scores)] = scores
    pairable = int((np.isfinite(table).sum(axis=0) > 1).sum())
    expected = math.nan
    if pairable:
        expected = krippendorff.alpha(table, value_domain=SCALE, level_of_measurement="ordinal")
    found = figures_of(items)["alpha"]
    assert found["n"] == pairable
    assert found["value"] == (None if math.isnan(expected) else pytest.approx(expected, abs=1e-9))


def test_coefficients_are_undefined_without_data_or_variation():
    assert weighted_kappa({}, "linear") is None
    assert ordinal_alpha(Counter({(3,): 9, (5,): 2})) is None
    same = figures_of([[[4, 4], [4, 4]]])
    undefined = {"value": None, "n": 2, "reading": "every score is the same"}
    assert same["kappa_linear"] == same["alpha"] == undefined
    assert same["exact"]["all"] == {"value": None, "n": 0, "reading": "nothing to compare"}


@pytest.mark.parametrize(
    ("value", "n", "bands", "reading"),
    [
        (1.0, 3, KAPPA, "too few to judge"),
        (0.7, 50, KAPPA, "substantial"),
        (-0.4, 50, KAPPA, "little or no better than chance"),
        (0.7, 50, ALPHA, "tentative"),
    ],
)
def test_a_figure_is_read_in_plain_words(value, n, bands, reading):
    assert figure(value, n, bands)["reading"] == reading


def spans(*claims, sentence=1, no_paper=False):
    marked = [{"sentence": sentence, "fragments": fragments} for fragments in claims]
    return {"claims": marked, "no_paper": no_paper}


HEAT, SMOKE, RISK = [0, 4], [11, 16], [18, 36]


@pytest.mark.parametrize(
    ("first", "second", "exact", "overlap"),
    [
        pytest.param(spans([HEAT], [RISK]), spans([RISK], [HEAT]), True, True, id="claim order"),
        pytest.param(spans([HEAT, RISK]), spans([RISK, HEAT]), True, True, id="fragment order"),
        pytest.param(spans([HEAT, RISK]), spans([HEAT], [RISK]), False, True, id="one or two"),
        pytest.param(spans([HEAT, RISK]), spans([[0, 36]]), False, True, id="gap filled"),
        pytest.param(spans([HEAT, RISK]), spans([SMOKE]), False, False, id="only the gap"),
        pytest.param(spans([HEAT]), spans([[4, 9]]), False, False, id="touching"),
        pytest.param(spans([HEAT]), spans([HEAT], [RISK]), False, False, id="extra claim"),
        pytest.param(spans([HEAT]), spans([HEAT], sentence=2), False, False, id="neighbour"),
        pytest.param(spans(), spans(), True, True, id="no claim"),
        pytest.param(spans(), spans([HEAT]), False, False, id="claim or none"),
        pytest.param(spans(), spans(no_paper=True), False, False, id="no paper"),
    ],
)
def test_span_agreement(first, second, exact, overlap):
    for pair in [(first, second), (second, first)]:
        assert (agree_exactly(*pair), agree_by_overlap(*pair)) == (exact, overlap)


def test_the_counting_imports_neither_django_nor_numeric_libraries():
    script = "import sys, annotations.quality.comparisons; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "annotations.quality.coefficients" in loaded
    assert not {"django", "numpy", "sklearn"} & set(loaded)
