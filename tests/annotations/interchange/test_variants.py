"""Files that differ from a clean one in one way, as scripts and editors leave them."""

import json

import pytest

from tests.support.files import json_lines, marked_words, read, zipped

TEXT, URL = "Café owners sleep less, a study says.", "https://journal.example/1"


def problem_in(contents):
    assert not contents.documents
    [problem] = contents.problems
    return str(problem)


def brat(ann):
    return read(zipped({"a.txt": TEXT, "a.ann": ann}), "a.zip")


def test_a_citations_offsets_may_be_in_quotes():
    row = {"text": TEXT, "citations": [{"start": "24", "end": "31", "url": URL}]}
    [document] = read(json_lines(row), "a.jsonl").documents
    assert list(marked_words(document)) == ["a study"]


def test_a_missing_offset_is_called_missing():
    contents = read(f"text,url,start,end\nSee this.,{URL},,8\n", "a.csv")
    assert "An offset is missing" in problem_in(contents)


def test_a_spans_words_may_encode_their_accents_another_way():
    [document] = brat("T1\tClaim 0 11\tCafe\u0301 owners\n").documents
    assert marked_words(document) == {TEXT: {"imported": ["Café owners"]}}


def test_offsets_beyond_the_text_are_said_to_cover_no_words():
    assert "cover no words" in problem_in(brat("T1\tClaim 90 96\towners\n"))


@pytest.mark.parametrize(("given", "missing"), [("claim", "passage"), ("passage", "claim")])
def test_a_rated_pair_that_lacks_a_half_is_not_taken_for_a_text_with_no_claim(given, missing):
    rated = {"result": [{"type": "rating", "value": {"rating": 4}}]}
    contents = read(json.dumps([{"data": {given: TEXT}, "annotations": [rated]}]), "a.json")
    assert f"“data.{missing}”: It is missing" in problem_in(contents)


def test_the_formats_version_may_be_in_quotes_but_not_missing():
    line = {"sentences": [{"text": TEXT}]}
    contents = read(json_lines(line | {"factcheck": "1"}, line), "a.jsonl")
    assert len(contents.documents) == 1
    assert "line 2, field “factcheck”: It is missing" in str(*contents.problems)
