from dataclasses import replace
from unittest.mock import Mock

import pytest

from ml import prediction_cache
from ml.prediction_cache import PredictionCache
from ml.records import (
    EvidenceExample,
    EvidencePrediction,
    LabelPrediction,
    SentenceExample,
    SpanExample,
    SpanPrediction,
    SupportExample,
    SupportPrediction,
)

LABEL = LabelPrediction("YES", {"NO": 0.25, "YES": 0.75})
ANSWERS = {
    SpanExample("Oats \ud83d help.", (0, 4)): SpanPrediction(((0, 4), (7, 11)), 0.1),
    SpanExample("Oats \ud83d help.", (7, 11)): SpanPrediction((), 0.2),
    SupportExample("Oats help", ("A.", "B.")): SupportPrediction(
        (1.5, 2), "unsupported", "x", 1, 1
    ),
    SentenceExample("Oats help"): LABEL,
    EvidenceExample("Oats help", ("A. B.",)): EvidencePrediction((LABEL,), {"YES": 0.5}),
}
EXAMPLES, EXPECTED = list(ANSWERS), list(ANSWERS.values())


@pytest.fixture
def model():
    return Mock(side_effect=lambda examples: [ANSWERS[it] for it in examples])


@pytest.fixture
def cache(tmp_path):
    return PredictionCache(tmp_path / "predictions.sqlite3", "first")


def test_a_version_reads_each_text_once_and_stores_none(cache, model):
    assert cache.predict(EXAMPLES[:2] * 2, model) == EXPECTED[:2] * 2
    assert [cache.predict(EXAMPLES, model) for _ in range(2)] == [EXPECTED] * 2
    assert cache.predict([SentenceExample("Oats help", "NO")], model) == [LABEL]
    replace(cache, version="second").predict(EXAMPLES, model)
    assert [call.args[0] for call in model.mock_calls] == [EXAMPLES[:2], EXAMPLES[2:], EXAMPLES]
    assert b"Oats" not in cache.file.read_bytes()


def test_the_oldest_predictions_make_room(cache, model, monkeypatch):
    monkeypatch.setattr(prediction_cache, "MAX_PREDICTIONS", 3)
    for _ in range(2):
        cache.predict(EXAMPLES, model)
    model.assert_called_with(EXAMPLES[:2])


def test_a_damaged_cache_only_costs_time(cache, model, caplog):
    cache.file.write_text("Not a database. " * 100)
    assert cache.predict(EXAMPLES, model) == EXPECTED
    assert "may be deleted" in caplog.text
