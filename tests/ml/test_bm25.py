from math import log

import pytest

from ml.bm25 import K1, B, Index, terms


def index_of(*sentences):
    index = Index()
    index.add(sentences)
    return index


def test_scores_are_those_of_okapi_bm25():
    index = index_of("Ice ice melts.", "Ice grows.", "Rain falls hard today.")
    rarity = log(1 + (3 - 2 + 0.5) / (2 + 0.5))
    assert index.search("ice", 10) == [
        (0, pytest.approx(rarity * 2 * (K1 + 1) / (2 + K1))),
        (1, pytest.approx(rarity * (K1 + 1) / (1 + K1 * (1 - B + B * 2 / 3)))),
    ]


def test_forms_of_one_word_or_number_are_one_term():
    assert terms("The glaciers’ CO₂, Niño: 1,200 or 1.5") == terms("glacier co2 nino 1200 1.5")
    assert terms("1.5") != terms("15")


def test_a_title_finds_a_sentence_that_only_says_it():
    index = index_of("It has shrunk.")
    [number] = index.add(["It has shrunk."], "Lake Orrin")
    assert index.search("Lake Orrin has shrunk", 1)[0][0] == number


def test_removed_sentences_leave_no_trace_in_the_scores():
    index = index_of("Ice melts.", "Rain falls.")
    index.remove(index.add(["Ice ice ice and more ice on the lake."]))
    assert index.search("ice rain", 9) == index_of("Ice melts.", "Rain falls.").search(
        "ice rain", 9
    )


@pytest.mark.parametrize("sentences", [(), ("It is.",), ("Ice melts.",)])
@pytest.mark.parametrize("query", ["", "it is", "snow"])
def test_nothing_is_found_without_a_shared_term(sentences, query):
    assert index_of(*sentences).search(query, 10) == []
