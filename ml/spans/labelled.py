"""Training sentences, some with their link turned into a marker as real pages have it."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ml.records import SpanExample
from ml.spans.words import Run, Word, mark_before, split_words, to_runs


class Labelled(NamedTuple):
    words: list[Word]
    runs: list[Run]


def label(
    examples: Sequence[SpanExample], marker_share: float, draw: random.Random
) -> list[Labelled]:
    links = Counter(example.text for example in examples)
    sentences = []
    for example in examples:
        words = split_words(example)
        if draw.random() < marker_share:
            # A marker ends the sentence, unless it must say which of several claims it is for.
            follows_claim = links[example.text] > 1 or draw.random() < 0.15
            claim_end = max(end for _, end in example.spans or (example.link,))
            words = mark_before(words, claim_end if follows_claim else len(example.text))
        sentences.append(Labelled(words, to_runs(words, example.spans)))
    return sentences
