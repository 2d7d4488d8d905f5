"""The weights of two logistic regressions, which `benchmarks.story_fit` writes."""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

FILE = Path(__file__).with_name("weights.json")
Features = Mapping[str, float]


class Weights(NamedTuple):
    # For a sentence's own words.
    wording: Features
    # For that score together with the sentence's place in the story.
    context: Features


@cache
def fitted_weights() -> Weights:
    return Weights(**json.loads(FILE.read_text(encoding="utf-8")))


def log_odds(weights: Features, features: Features) -> float:
    return sum(weights.get(name, 0) * value for name, value in features.items())


def chance_of(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2
