from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from corpus import limits
from corpus.reading import read_zip
from jobs.errors import UserError


def zipped(files):
    data = BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_pages_are_read_in_order_and_the_rest_is_left():
    data = zipped(
        {
            "b.md": "# Two",
            "a.HTML": "<p>One</p>",
            "sub/c.txt": "Three".encode("utf-16"),
            "a_files/frame.html": "<p>An advertisement</p>",
            "__MACOSX/._a.html": b"\0\5",
            "photo.png": b"\x89PNG",
        }
    )
    assert [article.title for article in read_zip(data)] == ["One", "Two", "Three"]


def test_a_bad_page_stops_the_reading_unless_the_caller_takes_note_of_it():
    data, skipped = zipped({"a.txt": "", "b.txt": "Tea."}), []
    with pytest.raises(UserError, match="txt” is empty"):
        list(read_zip(data))
    assert len(list(read_zip(data, on_error=lambda name, error: skipped.append(name)))) == 1
    assert skipped == ["a.txt"]


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("corpus.limits.MAX_ZIP_PAGES", 1, "1 pages"),
        ("corpus.files.limits.MAX_UNPACKED_BYTES", limits.MEGABYTE, "1 MB"),
    ],
)
def test_limits_are_checked_before_anything_is_unpacked(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limit, value)
    with pytest.raises(UserError, match=cause):
        read_zip(zipped({"a.txt": "a" * limits.MEGABYTE, "b.txt": "b"}))


@pytest.mark.parametrize(
    ("data", "cause"), [(b"PK\3\4", "damaged"), (zipped({"a.png": "x"}), "holds no pages")]
)
def test_a_useless_zip_is_refused(data, cause):
    with pytest.raises(UserError, match=cause):
        read_zip(data, "pages.zip")
