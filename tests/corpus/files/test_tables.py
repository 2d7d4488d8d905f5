import csv
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from corpus.files import limits
from corpus.files.columns import check_columns, match_columns
from corpus.files.problems import Problem, Row
from corpus.files.tables import column_key, read_table
from corpus.files.writing import csv_chunks, json_array_chunks, json_lines_chunks
from jobs.errors import UserError
from tests.support.files import as_bytes, delimited, json_lines, seeded, workbook

KNOWN = {"text", "url"}
HEADER = ["text", "url"]
BODY = [
    ['The café says "no", twice; so  there.', "https://a.example/1"],
    ["Heat rose.\r\nDeaths rose.", "https://a.example/2"],
]
CLEAN = delimited([HEADER, *BODY])
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in BODY]


def entries(content, name="file.csv", **options):
    return list(read_table(as_bytes(content), name, KNOWN, **options).rows())


def cells(content, name="file.csv", **options):
    rows = entries(content, name, **options)
    return [
        {column_key(k): v for k, v in row.values.items() if column_key(k) in KNOWN} for row in rows
    ]


SAVED_AS = {
    "clean.csv": CLEAN,
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "cp1252.csv": CLEAN.encode("cp1252"),
    "semicolons.csv": delimited([HEADER, *BODY], ";"),
    "tabs.csv": delimited([HEADER, *BODY], "\t"),
    "separator-line.csv": "sep=|\r\n" + delimited([HEADER, *BODY], "|"),
    "all-quoted.tsv": delimited([HEADER, *BODY], "\t", quoting=csv.QUOTE_ALL),
    "trailing-spaces.csv": delimited([HEADER, *BODY], quoting=csv.QUOTE_ALL, lineterminator=" \n"),
    "padded.csv": CLEAN.replace(",url", ", url").replace(",https", ", https"),
    "old-mac.csv": delimited([HEADER, *BODY], quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "header-case.csv": delimited([["Text ", "URL"], *BODY]),
    "title.csv": delimited([["Links, March"], [], HEADER, *BODY], ";"),
    "title-that-is-a-name.csv": delimited([["Text"], HEADER, *BODY]),
    "empty-rows.csv": delimited([HEADER, ["", ""], BODY[0], [], ["  "], BODY[1], ["", ""]]),
    "joined.csv": delimited([HEADER, BODY[0], HEADER, BODY[1]]),
    "offset.csv": delimited([["", *row, ""] for row in [HEADER, *BODY]]),
    "array.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"rows": RECORDS}, indent=2),
    "array-misnamed.jsonl": json.dumps(RECORDS),
    "lines.jsonl": json_lines(*RECORDS).replace("\n", "\r\n\r\n"),
    "indented.jsonl": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "fenced.txt": f"```json\n{json_lines(*RECORDS)}```\n",
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_clean_rows(name):
    assert cells(SAVED_AS[name], name) == RECORDS


def test_a_workbook_is_read_from_the_sheet_with_the_header():
    data = workbook(Notes=[["Read me"]], Links=[["March"], [], HEADER, ["One_x000D_\ntwo", 3]])
    table = read_table(data, "book.xlsx", KNOWN)
    [row] = table.rows()
    assert (row.place.line, row.values) == (4, {"text": "One\r\ntwo", "url": 3})
    assert "not “Notes”" in table.notes[-1]


def test_a_sheet_can_be_named():
    data = workbook(First=[HEADER, ["a", "b"]], Second=[HEADER, ["c", "d"]])
    assert cells(data, "book.xlsx", sheet="second") == [{"text": "c", "url": "d"}]
    with pytest.raises(UserError, match="Its sheets are “First”, “Second”"):
        entries(data, "book.xlsx", sheet="Third")


def test_quotes_in_a_tsv_from_a_script_are_text():
    content = 'text\turl\n"It is\ta\nbad," she said."\tb\n"Whole"\tc\n'
    texts = [row["text"] for row in cells(content, "file.tsv")]
    assert texts == ['"It is', 'bad," she said."', '"Whole"']


def test_a_quotation_over_two_tsv_rows_does_not_join_them():
    assert len(cells('url\ttext\na\t"It opens\nb\tand closes."\n', "file.tsv")) == 2


def test_rows_know_the_line_on_which_they_start():
    assert [row.place.line for row in entries(f"Title\n\n{CLEAN}x,y\n")] == [4, 5, 7]


def test_a_row_with_too_many_cells_is_reported():
    good, bad, _ = entries("text,url\na,b\nOne, two,https://a.example\nc,d\n")
    assert isinstance(good, Row)
    assert str(bad).startswith("file.csv, line 3: It has 3 cells, but the header names 2.")


def test_an_unclosed_quote_does_not_swallow_rows_silently():
    [problem] = entries('text,url\n"Open,a\nb,c\nd,e\n')
    assert problem.place.line == 2
    assert "runs on to line 4" in problem.message


@pytest.mark.parametrize("indent", [None, 1])
def test_nan_in_an_array_is_a_missing_value(indent):
    records = [{"text": 'He said "x": NaN, 😀', "url": float("nan")}]
    assert cells(json.dumps(records, indent=indent), "a.json") == [records[0] | {"url": None}]


def test_a_broken_json_line_spoils_only_itself():
    rows = entries('{"text": "a"}\n{"text": "b",\n[1]\n{"text": "c", "text": "d"}\n{"text": "e"}')
    assert [(type(row), row.place.line) for row in rows] == [
        (Row, 1),
        (Problem, 2),
        (Problem, 3),
        (Problem, 4),
        (Row, 5),
    ]
    assert "“text” is given twice" in rows[3].message


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ('[\n{"text": "a"},\n{"text": "b"\n', "a.json", "line 4, item 2: This is not valid JSON"),
        ('[{"text": "a"}]\n[{"text": "b"}]', "a.json", "line 2: More follows"),
        ('[{"text": "a", "text": "b"}]', "a.json", "item 1: The key “text” is given twice"),
        (r'[{"text": "a\ud83d"}]', "a.json", "half of a surrogate pair"),
        ("[" * 100_000, "a.json", "deeper than the limit of 64"),
        ("[" * 70 + "]" * 70, "a.json", "deeper than the limit of 64"),
        ("text,url,URL\na,b,c\n", "a.csv", "Two columns are named “URL”"),
        ("text" + ",x" * 1000, "a.csv", "limit of 1,000 columns"),
        (b"", "a.csv", "is empty"),
        (bytes(range(256)), "a.csv", "binary"),
        (b"\xd0\xcf\x11\xe0rest", "a.xls", "Save it as .xlsx or CSV"),
        (b"PK\x03\x04broken", "a.xlsx", "is damaged"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_unreadable_file_is_refused_with_its_cause(content, name, message):
    with pytest.raises(UserError, match=message):
        entries(content, name)


@pytest.mark.parametrize("name", ["clean.csv", "lines.jsonl"])
def test_too_many_rows_are_refused(monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_ROWS", 1)
    with pytest.raises(UserError, match="limit of 1 rows"):
        entries(SAVED_AS[name], name)


def test_the_users_mapping_beats_the_usual_names():
    fields = {"text": ("text",), "url": ("url",), "title": ("title",)}
    chosen = {"text": "title", "url": ""}
    assert match_columns(["Text", "Title", "URL"], fields, chosen) == {"text": "Title"}


def test_a_missing_column_is_named_beside_those_that_are_there():
    table = read_table(b"Satz;Quelle\na;b\n", "a.csv", KNOWN)
    with pytest.raises(UserError, match=r"no column for “text”. Its columns are “Satz”, “Quelle”"):
        check_columns(table, {"text": ("text",)}, {}, ["text"])


TEXT = st.text(st.sampled_from([*"ab ,;\t\"'=@\r\n\\é😀\u2028"]), max_size=12).map("{}x".format)


@seeded
@given(st.lists(st.tuples(TEXT, TEXT.map("y{}".format)).map(list), min_size=1))
def test_written_csv_reads_back_the_same(rows):
    data = b"".join(csv_chunks(HEADER, rows))
    assert [list(row.values()) for row in cells(data)] == rows


@seeded
@given(st.lists(st.fixed_dictionaries({"text": TEXT}), min_size=1))
def test_written_json_reads_back_the_same_with_its_lines(records):
    for write, first in ((json_lines_chunks, 1), (json_array_chunks, 2)):
        rows = entries(b"".join(write(records)), "file.json")
        assert [(row.place.line, row.values) for row in rows] == list(enumerate(records, first))


@seeded
@given(
    st.lists(st.sampled_from(["text", "url", "sep=", "1e999", *'{}[]":,;\t\r\n /\\'])).map("".join),
    st.sampled_from(["a.csv", "a.tsv", "a.json"]),
)
@example(CLEAN, "a.csv")
def test_any_text_gives_rows_problems_or_a_refusal(content, name):
    try:
        lines = [entry.place.line for entry in entries(content, name)]
    except UserError as error:
        assert name in str(error)  # noqa: PT017
        assert content != CLEAN
    else:
        assert lines == sorted(lines)
        assert lines == [2, 3] or content != CLEAN
