import json

import pytest
from sklearn.metrics import precision_recall_fscore_support

from ml import datasets
from ml.errors import ModelError
from ml.evaluation import compare, measure, read_score_file, wrong_citations
from ml.records import SpanExample, SpanPrediction, SupportExample, SupportPrediction
from ml.verdicts import rated_verdict


def scored(*scores):
    return SupportPrediction(scores, rated_verdict(scores), None, 0, 1.0)


def test_relaxed_scoring_forgives_only_punctuation():
    example = SpanExample("“Tea helps.” Salt harms", (1, 4), ((1, 10), (13, 23)))
    found = [((0, 12), (13, 23)), ((1, 4),), ()]
    figures = measure("spans", [example] * 3, [SpanPrediction(spans, 1) for spans in found])
    assert (figures["strict_precision"], figures["strict_recall"]) == (1 / 3, 1 / 6)
    assert (figures["relaxed_precision"], figures["relaxed_recall"]) == (2 / 3, 2 / 6)
    assert figures["strict_f1"] == pytest.approx(2 / 9)


def test_verifier_figures_agree_with_scikit_learn():
    gold, found = [5, 5, 5, 3, 3, 1], [5, 3, 4.5, 3, 5, 3]
    examples = [SupportExample("claim", ("passage",), (score,)) for score in gold]
    figures = measure("support", examples, [scored(score) for score in found])
    verdicts = [[rated_verdict([score]) for score in side] for side in (gold, found)]
    expected = precision_recall_fscore_support(*verdicts, average="weighted", zero_division=0)
    weighted = [figures[f"weighted_{name}"] for name in ("precision", "recall", "f1")]
    assert weighted == pytest.approx(expected[:3])
    assert (figures["mse"], figures["accuracy"]) == (12.25 / 6, 0.5)
    assert figures["confusion"]["unsupported"] == {"supported": 0, "uncertain": 1, "unsupported": 0}


def test_an_undefined_correlation_is_null_not_nan():
    figures = measure("support", [SupportExample("claim", ("a", "b"), (2, 2))], [scored(1, 3)])
    assert json.loads(json.dumps(figures, allow_nan=False))["pearson"] is None


def test_the_authors_scores_reproduce_the_papers_bert_row(shared):
    examples = datasets.load("beyond_belief", "support", "test", shared / "data")
    file = shared / "data/beyond_belief/support/example_output.txt"
    figures = measure("support", examples, read_score_file(file, examples))
    names = ("mse", "pearson", "weighted_precision", "weighted_recall", "weighted_f1", "accuracy")
    assert [round(figures[name], 3) for name in names] == [0.865, 0.506, 0.598, 0.622, 0.591, 0.622]


def test_a_score_file_of_the_wrong_length_is_refused(tmp_path, support_examples):
    (tmp_path / "scores.txt").write_text("index\tprediction\n0\t3.1\n")
    with pytest.raises(ModelError, match="1 scores, but the data has 24 pairs"):
        read_score_file(tmp_path / "scores.txt", support_examples)


def test_a_wrong_citation_is_never_the_claims_own_abstract():
    examples = [
        SupportExample("a", ("x",)),
        SupportExample("b", ("x",)),
        SupportExample("c", ("y",)),
    ]
    assert [it.passages for it in wrong_citations(examples)] == [("y",), ("y",), ("x",)]
    assert wrong_citations(examples[:2]) == []


def test_a_clearly_better_extractor_wins_significantly(span_examples):
    right = [SpanPrediction(example.spans, 1) for example in span_examples]
    half = [SpanPrediction((), 1) if index % 2 else it for index, it in enumerate(right)]
    result = compare("spans", span_examples, half, right)
    assert (result.better, result.significant) == ("b", True)
    assert result.a.value == measure("spans", span_examples, half)["strict_f1"]
    assert result.a.low < result.a.value < result.a.high < result.b.low
    assert result.differing == list(range(1, 24, 2))
    assert json.loads(json.dumps(result.to_dict()))["metric"] == "strict_f1"


def test_a_lower_error_is_better_but_one_claim_proves_nothing(support_examples):
    right = [scored(*example.scores) for example in support_examples]
    result = compare("support", support_examples, right, [scored(1, 2.5, 3), *right[1:]])
    assert (result.better, result.p_value, result.differing) == ("a", 1.0, [0])
    assert compare("support", support_examples, right, right).better is None
