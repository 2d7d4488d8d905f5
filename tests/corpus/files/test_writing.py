import csv
import io
import zipfile
from itertools import count

import pytest

from corpus.files.writing import csv_chunks, json_lines_chunks, zip_chunks


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r1", "＝1"])
def test_text_never_becomes_a_formula(text):
    written = b"".join(csv_chunks(["text", "number"], [[text, -1]])).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(written, newline="")))[1] == [f"'{text}", "-1"]


def test_csv_is_written_before_its_rows_end():
    chunks = csv_chunks(["number"], ([number] for number in count()))
    assert next(chunks).startswith("\ufeffnumber\r\n0\r\n".encode())


def test_a_json_line_is_one_line_to_every_reader():
    assert len(b"".join(json_lines_chunks([{"text": "a\u2028b\x85c"}])).decode().splitlines()) == 1


def test_a_zip_is_written_in_several_chunks_and_opens():
    chunks = list(zip_chunks((f"{number}.txt", f"café {number}") for number in range(3000)))
    archive = zipfile.ZipFile(io.BytesIO(b"".join(chunks)))
    assert len(chunks) > 1
    assert archive.read("2999.txt").decode() == "café 2999"
