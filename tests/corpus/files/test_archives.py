import pytest

from corpus.files import limits
from corpus.files.archives import members_at, members_of
from jobs.errors import UserError
from tests.support.files import workbook, zipped


def test_a_zip_gives_its_files_without_the_operating_systems():
    data = zipped({"a/one.txt": "1", "__MACOSX/a/._one.txt": "x", ".DS_Store": "x", "a/": ""})
    assert [(m.name, m.read()) for m in members_of(data, "a.zip")] == [("a/one.txt", b"1")]


def test_a_workbook_is_one_file():
    assert [member.name for member in members_of(workbook(A=[["x"]]), "a.xlsx")] == ["a.xlsx"]


def test_a_folder_gives_its_files_in_order(tmp_path):
    for name in ("b.txt", "a.txt", ".hidden"):
        (tmp_path / name).write_text(name)
    assert [member.read() for member in members_at(tmp_path)] == [b"a.txt", b"b.txt"]


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MAX_UNPACKED_BYTES", 2**20, "unpacks to more than the limit of 1 MB"),
        ("MAX_MEMBERS", 1, "limit of 1 files"),
        ("MAX_FILE_BYTES", 100, "larger than the limit"),
    ],
)
def test_a_zip_past_a_limit_is_refused_before_it_is_unpacked(monkeypatch, limit, value, message):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(UserError, match=message):
        members_of(zipped({"a.txt": "a" * 2**21, "b.txt": "b"}), "a.zip")


def test_a_damaged_member_is_named():
    data = bytearray(zipped({"a.txt": "some words " * 50}))
    data[40] ^= 0xFF
    with pytest.raises(UserError, match=r"“a.txt” cannot be unpacked"):
        members_of(bytes(data), "a.zip")[0].read()


def test_slides_are_refused_with_a_remedy():
    with pytest.raises(UserError, match=r"an article as \.docx, HTML or text"):
        members_of(zipped({"[Content_Types].xml": "", "ppt/presentation.xml": ""}), "a.pptx")


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(UserError, match=r"gone.csv” cannot be read: No such file"):
        members_at(tmp_path / "gone.csv")
