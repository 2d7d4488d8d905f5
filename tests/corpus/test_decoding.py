import codecs

import pytest

from corpus.decoding import decode_text
from jobs.errors import UserError

TEXT = "Café owners said “no” – twice.\r\nThey sell 5 € tea."


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_common_encoding_gives_the_same_text(encoding):
    assert decode_text(TEXT.encode(encoding)) == TEXT


def test_big_endian_utf16_with_its_mark():
    assert decode_text(codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be")) == TEXT


def test_one_cp1252_byte_does_not_spoil_a_utf8_file():
    assert decode_text("“Café”, it".encode() + b"\x92s") == "“Café”, it’s"


def test_a_declared_charset_counts_only_when_the_bytes_are_not_utf8():
    assert decode_text("Čaj".encode("iso8859-2"), declared="iso-8859-2") == "Čaj"
    assert decode_text("Čaj".encode(), declared="iso-8859-2") == "Čaj"
    assert decode_text(b"caf\xe9", declared="base64") == "café"


@pytest.mark.parametrize(
    ("text", "declared"), [("5 € an œuf", "iso-8859-15"), ("Rīga", "iso-8859-13")]
)
def test_a_charset_whose_name_starts_like_latin_1_is_read_as_itself(text, declared):
    assert decode_text(text.encode(declared), declared=declared) == text


def test_another_script_is_detected():
    text = "Учёные выяснили, что зелёный чай помогает людям лучше спать по ночам. " * 3
    assert decode_text(text.encode("cp1251")) == text


def test_a_stray_nul_is_dropped():
    assert decode_text(b"Tea helps\x00 sleep.") == "Tea helps sleep."


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (codecs.BOM_UTF8 + b" \r\n", "is empty"),
        (b"%PDF-1.7 text", "is a PDF"),
        (b"\x89PNG\r\n", "is an image"),
        (bytes(range(256)) * 4, "is binary"),
        (bytes(100), "is binary"),
    ],
)
def test_a_file_that_is_not_text_is_refused_by_name(data, cause):
    with pytest.raises(UserError, match=f"“story.txt” {cause}"):
        decode_text(data, "story.txt")


@pytest.mark.parametrize("encoding", ["mac_roman", "cp1252"])
@pytest.mark.parametrize("text", ["The café is open.", "It doesn’t help “much”."])
def test_excel_for_mac_is_told_from_excel_for_windows(text, encoding):
    assert decode_text(text.encode(encoding)) == text
