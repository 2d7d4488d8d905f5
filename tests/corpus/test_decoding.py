import codecs

import pytest

from corpus.decoding import ascii_start, decode_text
from corpus.files.notes import reading_files
from corpus.http import Reply
from corpus.reading.articles import decode_page
from jobs.errors import UserError

TEXT = "Café owners said “no” – twice.\r\nThey sell 5 € tea."


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_common_encoding_gives_the_same_text(encoding):
    assert decode_text(TEXT.encode(encoding)) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_the_first_tags_are_seen_in_any_encoding(encoding):
    assert ascii_start("<article>Café</article>".encode(encoding)).split() == [
        "<article>Caf",
        "</article>",
    ]


def test_big_endian_utf16_with_its_mark():
    assert decode_text(codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be")) == TEXT


def test_a_file_in_two_encodings_is_never_read_silently():
    mixed = "“Café”,\nit".encode() + b"\x92s"
    with reading_files() as notes:
        decode_text(mixed, "a.txt")
    assert "“a.txt” is not Unicode" in notes.lines[0]
    with reading_files("UTF8"), pytest.raises(UserError, match="line 2: This is not utf-8 text"):
        decode_text(mixed)
    with pytest.raises(UserError, match="line 30001: This is not utf-8 text"):
        decode_text("Café.\n".encode() * 30_000 + b"it\x92s")


def test_a_stray_byte_in_a_page_served_as_utf8_spoils_only_itself():
    reply = Reply("https://news.example/", "“Café”, it".encode() + b"\x92s", "utf-8")
    assert decode_page(reply) == "“Café”, it\ufffds"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["café", "£5", "½ cup", "— a", "Søren på Ærø", "Hélène", "m³"])
def test_a_short_file_is_read_rightly(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("padding", [2**16 - 1, 2**17 - 1, 2**18])
def test_the_first_accent_may_come_late_and_a_sample_may_end_inside_one(encoding, padding):
    text = "a" * (padding - 1) + " é" + " café" * 40_000
    assert decode_text(text.encode(encoding)) == text


def test_cp1250_is_taken_when_it_is_clearly_less_garbled():
    text = (
        "Naukowcy z Łodzi wykazali, że zielona herbata pomaga zasnąć. W badaniu wzięło udział "
        "trzysta osób, które piły ją każdego wieczoru."
    )
    assert decode_text(text.encode("cp1250")) == text


@pytest.mark.parametrize(
    ("text", "encoding", "guess"),
    [("Dr Dvořák agrees.", "cp1250", "Dvoøák"), ("The café is open.", "mac_roman", "cafŽ")],
)
def test_a_guess_is_shown_with_its_words_and_can_be_overruled(text, encoding, guess):
    with reading_files() as notes:
        decode_text(text.encode(encoding))
    assert f"was read as cp1252, which gives “{guess}”" in notes.lines[0]
    with reading_files(encoding) as notes:
        assert decode_text(text.encode(encoding)) == decode_text(text.encode()) == text
    assert not notes.lines


@pytest.mark.parametrize("name", ["klingon", "base64", "a\0"])
def test_a_name_that_is_no_encoding_is_refused(name):
    with pytest.raises(UserError, match="is no encoding"), reading_files(name):
        pass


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
def test_quotes_from_excel_for_mac_are_told_from_those_of_excel_for_windows(encoding):
    assert decode_text("It doesn’t help “much”.".encode(encoding)) == "It doesn’t help “much”."
