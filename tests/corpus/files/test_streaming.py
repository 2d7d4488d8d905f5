"""A file reads the same wherever its chunks happen to end."""

import json
import tracemalloc

import pytest

from corpus.files import archives
from corpus.files.archives import members_at
from corpus.files.shelves import Shelf
from corpus.files.tables import table_in
from jobs.errors import UserError
from tests.corpus.files.test_tables import KNOWN, SAVED_AS, entries

FILES = {
    **SAVED_AS,
    "mixed.csv": "text,url\n“Café”,a\n".encode() + b"it\x92s,b\n",
    "mac.csv": ("text,url\n" + "a,b\n" * 9 + "café’s,b\n").encode("mac_roman"),
    "values.json": '// Rows\r\n[{"text": "\\ud83d\\ude00", "n": -12.5e3},\r\n1234, {"text": null}]',
    "broken.json": json.dumps([{"text": "a" * 40}] * 3).replace('"}]', '" 1}]'),
    "cut-short.json": '[\n{"text": "a"},\n{"text": "b',
    "more.json": '[{"text": "a"}]' + "\n" * 40 + "x",
}


def outcome(name):
    try:
        return entries(FILES[name], name)
    except UserError as error:
        return str(error)


@pytest.mark.parametrize("name", FILES)
def test_rows_places_and_errors_do_not_depend_on_the_chunks(monkeypatch, name):
    whole = outcome(name)
    for size in (4, 5, 7):
        monkeypatch.setattr(archives, "CHUNK_BYTES", size)
        assert outcome(name) == whole


@pytest.mark.parametrize(
    ("name", "start", "row", "end"),
    [
        ("a.csv", "text,url\n", '"{}",b\n', ""),
        ("a.jsonl", "", '{{"text": "{}"}}\n', ""),
        ("a.json", '[{"text": "a"}', ',{{"text": "{}"}}', "]"),
    ],
)
def test_a_file_is_read_and_shelved_in_less_memory_than_it_takes(tmp_path, name, start, row, end):
    path = tmp_path / name
    path.write_text(start + row.format("word " * 800) * 2000 + end)
    tracemalloc.start()
    try:
        shelf = Shelf(table_in(*members_at(path), KNOWN).rows())
        assert sum(1 for _ in shelf) == 2000 + start.count("{")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 4


def test_a_value_keeps_the_place_of_the_one_that_it_replaces():
    shelf = Shelf()
    for value, key in [(1, "a"), (2, None), (3, "\ud800"), (4, "a"), (5, None)]:
        shelf.put(value, key)
    assert (list(shelf), len(shelf)) == ([4, 2, 3, 5], 4)
    assert (shelf.get("a"), shelf.get("b")) == (4, None)
