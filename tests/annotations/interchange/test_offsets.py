import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotations.interchange.formats import brat, doccano, label_studio_writing, span_columns
from annotations.interchange.offsets import fragments_of, occurrences, verified
from annotations.interchange.records import ClaimRecord, Document, LinkRecord, span_task
from corpus.drafts import SentenceDraft
from corpus.files.problems import FieldError
from tests.support.files import read, seeded

WORDS = st.sampled_from(
    ["heat", "café", "e\u0301", "😀", "👩‍🔬", "漢字", '"so"', "(1)", "a,b", "\\n"]
)
GAPS = st.sampled_from([" ", "  ", "\r\n", "\n", "\t", "\u00a0", "\u2028"])


@st.composite
def worded_texts(draw):
    """A text, and the span of each of its words. A number keeps any two words different."""
    text, spans = "", []
    for number, (gap, word) in enumerate(
        draw(st.lists(st.tuples(GAPS, WORDS), min_size=3, max_size=9))
    ):
        text += gap
        spans.append((len(text), len(text := f"{text}{word}{number}")))
    return text, spans


@st.composite
def marked_documents(draw):
    text, spans = draw(worded_texts())
    first, last = sorted(draw(st.lists(st.sampled_from(range(len(spans))), min_size=2, max_size=2)))
    # A word lies between two fragments, as it does in real claims.
    more = spans[last + 2 :][: draw(st.integers(0, 1))]
    task = span_task("imported", [ClaimRecord(0, ((spans[first][0], spans[last][1]), *more))])
    task.settled = task.answers[0].content
    link = LinkRecord(0, *draw(st.sampled_from(spans)), "https://a.example/1", spans=task)
    return Document((SentenceDraft(text),), links=[link])


COUNTINGS = {
    "code points": len,
    "UTF-16": lambda text: len(text.encode("utf-16-le")) // 2,
    "CRLF as one": lambda text: len(text.replace("\r\n", "\n")),
    "both": lambda text: len(text.replace("\r\n", "\n").encode("utf-16-le")) // 2,
}


@seeded
@given(worded_texts(), st.sampled_from(list(COUNTINGS)), st.data())
def test_offsets_are_found_however_they_were_counted(worded, counting, data):
    text, spans = worded
    span = data.draw(st.sampled_from(spans))
    counted = tuple(COUNTINGS[counting](text[:edge]) for edge in span)
    assert verified(text, [counted], text[slice(*span)], "field") == (span,)


@seeded
@given(worded_texts(), st.data())
def test_quoted_words_are_found_where_they_were_taken(worded, data):
    text, spans = worded
    span = data.draw(st.sampled_from(spans))
    assert span in occurrences(text, text[slice(*span)])


@pytest.mark.parametrize(
    ("write", "name"),
    [
        (brat.write, "a.zip"),
        (doccano.write, "a.jsonl"),
        (label_studio_writing.write_spans, "a.json"),
    ],
)
@seeded
@given(marked_documents())
def test_any_marked_text_survives_a_format_exactly(write, name, document):
    [again] = read(b"".join(write([document])), name).documents
    assert again.sentences == document.sentences
    assert [link.key for link in again.links] == [document.links[0].key]
    assert again.links[0].spans.answers == document.links[0].spans.answers


@seeded
@given(marked_documents())
def test_the_column_format_keeps_the_characters_of_link_and_claim(document):
    def characters(each):
        [link] = each.links
        parts = [each.sentences[0].text, each.sentences[0].text[link.start : link.end]]
        parts += [each.text_of(claim) for claim in link.spans.answers[0].content.claims]
        return ["".join(part.split()) for part in parts]

    [again] = read(b"".join(span_columns.write([document])), "a.txt").documents
    assert characters(again) == characters(document)


def test_offsets_that_fit_no_counting_are_refused():
    with pytest.raises(FieldError, match="cover “cuts”, and not “risk”"):
        verified("Coffee cuts risk", [(7, 11)], "risk", "field")


def test_a_whole_word_is_preferred_to_part_of_one():
    assert occurrences("Understudy roles: a study", "study") == [(20, 25)]


def test_retyped_words_are_found_despite_spaces_quotes_and_case():
    assert occurrences("So it’s\u00a0a  Study.", "it's a study") == [(3, 16)]


def test_an_ellipsis_separates_fragments():
    text = "Heat, like smoke, raises asthma risk."
    assert fragments_of(text, "Heat … raises asthma risk", "claim") == (((0, 4), (18, 36)), False)
