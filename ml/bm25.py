"""Okapi BM25 over sentences."""

import math
import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import Stemmer

from ml.stems import FUNCTION_WORDS

# Chosen on CLIMATE-FEVER's train and dev claims.
K1 = 0.9
B = 0.75
TITLE_WEIGHT = 1.0

_WORD = re.compile(r"\d+(?:[.,]\d+)+|[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")


def keywords(text: str) -> list[str]:
    """The words that say what a text is about, in lower case. `CO₂` is `co2`."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text)).lower()
    return [word for word in _WORD.findall(plain) if word not in FUNCTION_WORDS]


def terms(text: str) -> list[str]:
    return [_stem(word) for word in keywords(text)]


@lru_cache(maxsize=2**17)
def _stem(word: str) -> str:
    # A stemmer has state, so threads must not share one.
    return str(Stemmer.Stemmer("english", 0).stemWord(word.replace(",", "")))


class Index:
    """Sentences are numbered as they are added, and scores depend only on those still there."""

    def __init__(self) -> None:
        # For each term: the sentences that have it, and how often each does.
        self._numbers: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        self._counts: defaultdict[str, array[float]] = defaultdict(lambda: array("f"))
        self._lengths = array("f")
        self._is_present = bytearray()

    def add(self, sentences: Iterable[str], title: str = "") -> range:
        """Add a text's sentences and return their numbers. The title tells what "it" means."""
        first = len(self._lengths)
        of_title = dict.fromkeys(terms(title), TITLE_WEIGHT)
        for number, sentence in enumerate(sentences, first):
            counts = dict(of_title)
            for term, count in Counter(terms(sentence)).items():
                counts[term] = counts.get(term, 0) + count
            for term, weight in counts.items():
                self._numbers[term].append(number)
                self._counts[term].append(weight)
            self._lengths.append(sum(counts.values()))
            self._is_present.append(True)
        return range(first, len(self._lengths))

    def remove(self, numbers: range) -> None:
        self._is_present[numbers.start : numbers.stop] = bytes(len(numbers))

    def search(self, query: str, limit: int) -> list[tuple[int, float]]:
        """The number and score of the best sentences among those that share a term with it."""
        is_present = np.array(self._is_present, dtype=bool)
        lengths = np.array(self._lengths)
        if not lengths[is_present].any():
            return []
        size, mean_length = is_present.sum(), lengths[is_present].mean()
        scores = np.zeros(len(lengths))
        for term in sorted(self._numbers.keys() & terms(query)):
            numbers, counts = np.array(self._numbers[term]), np.array(self._counts[term])
            having = is_present[numbers].sum()
            rarity = math.log(1 + (size - having + 0.5) / (having + 0.5))
            damping = K1 * (1 - B + B * lengths[numbers] / mean_length)
            scores[numbers] += rarity * counts * (K1 + 1) / (counts + damping)
        found = np.flatnonzero(scores * is_present)
        best = found[np.argsort(-scores[found], kind="stable")[:limit]]
        return [(int(number), float(scores[number])) for number in best]
