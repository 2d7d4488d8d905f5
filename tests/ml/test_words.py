import random

import pytest

from ml.records import SpanExample
from ml.spans.labelled import label
from ml.spans.words import MAX_WORDS, Link, from_tags, render, split_words, to_runs, to_spans


def linked(text, anchor):
    start = text.rindex(anchor)
    return SpanExample(text, (start, start + len(anchor)))


def seen(example):
    return [(word.form, word.link) for word in split_words(example)]


def test_raw_text_and_tokenised_text_give_the_same_words():
    raw = linked("A 2019 trial says “it doesn’t help” 1,200.5 well-fed men’s pain — yet.", "trial")
    tokenised = linked(
        "A <NUM> trial says `` it does n't help '' <NUM> well - fed men ’ s pain -- yet .", "trial"
    )
    assert seen(raw) == seen(tokenised)
    assert render(split_words(raw))[0] == (
        "A 12 trial says \"it doesn't help\" 12 well-fed men's pain — yet."
    )


def test_offsets_count_code_points_in_the_original():
    text = "😀 Cafe\u0301  au\u00a0lait\r\nhelps\u200b"
    words = split_words(linked(text, "lait"))
    assert [text[word.start : word.end] for word in words] == [
        *("😀", "Cafe\u0301", "au", "lait", "helps")
    ]
    assert words[1].form == "Café"


@pytest.mark.parametrize(
    ("ending", "anchor"),
    [
        (" (1).", "1"),
        (" (1).", "(1)"),
        (" (1, 2, 3).", "2"),
        (" ( <NUM> , <NUM> ) .", "<NUM>"),
        (". (4)", "4"),
        (".[3]", "[3]"),
        (" [3][4].", "3"),
        (" [3–5].", "3"),
        (".³", "³"),
        (".3,4", "4"),
        ("3.", "3"),
        (". 17", "17"),
        (" (Okafor et al., 2019).", "Okafor et al., 2019"),
        (" (source).", "source"),
    ],
)
def test_every_kind_of_marker_reads_the_same(ending, anchor):
    assert seen(linked(f"Tea lowers risk{ending}", anchor)) == [
        ("Tea", Link.OUTSIDE),
        ("lowers", Link.OUTSIDE),
        ("risk", Link.BEFORE_MARKER),
        (".", Link.OUTSIDE),
    ]


@pytest.mark.parametrize(
    "text", ["A study of BMI in kg/m².", "A study of B12.", "A study (2019).", "A study (12) men"]
)
def test_numbers_that_are_not_markers_stay(text):
    words = split_words(linked(text, "study"))
    assert "".join(text[word.start : word.end] for word in words) == text.replace(" ", "")


def test_a_span_across_a_marker_becomes_two_fragments():
    example = linked("Tea lowers risk [1] and aids sleep [2].", "2")
    words = split_words(example)
    spans = to_spans(words, [(0, len(words) - 2)])
    assert [example.text[start:end] for start, end in spans] == [
        *("Tea lowers risk", "and aids sleep")
    ]


@pytest.mark.parametrize("before", [0, 500, 1000])
def test_a_very_long_text_keeps_the_words_around_its_link(before):
    words = split_words(linked("word " * before + "anchor" + " word" * (1000 - before), "anchor"))
    assert len(words) == MAX_WORDS
    assert [word.form for word in words if word.link] == ["anchor"]


def test_spans_snap_to_whole_words_and_merge_where_they_overlap():
    words = split_words(linked("one two three four five", "one"))
    assert to_runs(words, [(20, 22), (1, 6), (5, 9)]) == [(0, 2), (4, 4)]


def test_an_inside_tag_with_no_beginning_starts_a_run():
    assert from_tags("OIIBIOB") == [(1, 2), (3, 4), (6, 6)]


def test_training_moves_each_link_of_a_sentence_to_the_end_of_its_own_claim():
    text = "Tea aids sleep and salt harms hearts."
    examples = [SpanExample(text, (0, 3), ((0, 14),)), SpanExample(text, (19, 23), ((19, 36),))]
    moved = label(examples, 1.0, random.Random(0))
    assert [[word.form for word in words if word.link] for words, _ in moved] == [
        *(["sleep"], ["hearts"])
    ]
    assert [runs for _, runs in moved] == [[(0, 2)], [(4, 6)]]
