"""Bytes to text, for files as people really save them."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import charset_normalizer

from jobs.errors import UserError

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an old Office document",
    b"{\\rtf": "an RTF document",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF89a": "an image",
}
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MISREAD = re.compile("[a-z][ŽŠŒŸÀ-ÖØ-Þ]")
_SAMPLE = 8192
_GUESSING_SAMPLE = 2**20

# Gives a file's bytes from their start, each time that it is called.
Chunks = Callable[[], Iterable[bytes]]


class Encoding(NamedTuple):
    name: str
    errors: str = "replace"


def decode_text(data: bytes, name: str = "", *, declared: str = "") -> str:
    """The text of a file, with its line ends as they are and no NUL.

    `declared` is the charset that a header or a meta tag names. Those are often wrong, so it
    counts only when the bytes are not UTF-8.
    """
    return "".join(decoded_pieces([data], encoding_of(lambda: [data], name, declared)))


def decoded_pieces(chunks: Iterable[bytes], encoding: Encoding) -> Iterator[str]:
    has_begun = False
    for piece in codecs.iterdecode(chunks, *encoding):
        piece = piece.replace("\x00", "")
        if piece := piece if has_begun else piece.lstrip("\ufeff"):
            has_begun = True
            yield piece


def encoding_of(chunks: Chunks, name: str = "", declared: str = "") -> Encoding:
    """Raises UserError for a file that holds no text."""
    subject = f"“{name}”" if name else "The file"
    remedy = "Save it as HTML or UTF-8 text, or paste its text."
    start = _first(chunks(), 4 * _SAMPLE)
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise UserError(f"{subject} is {kind}, not text. {remedy}")
    encoding = _likeliest(chunks, start[:_SAMPLE], declared)
    sample = start.decode(encoding.name, "replace")[:_SAMPLE]
    if len(_CONTROLS.findall(sample)) > max(1, len(sample) // 50):
        raise UserError(f"{subject} is binary data, not text. {remedy}")
    if not any(map(str.strip, decoded_pieces(chunks(), encoding))):
        raise UserError(f"{subject} is empty. Choose a file that has text in it.")
    return encoding


def _likeliest(chunks: Chunks, start: bytes, declared: str) -> Encoding:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if start.startswith(mark):
            return Encoding(encoding)
    if wide := _unmarked_utf16(start):
        return Encoding(wide)
    if _fits(chunks(), "utf-8") or _is_mostly_utf8(chunks()):
        return Encoding("utf-8", "cp1252-fallback")
    with suppress(LookupError, ValueError):
        # As in browsers, a page that says Latin-1 is taken to mean cp1252.
        codec = codecs.lookup(declared).name
        is_other = codec not in ("iso8859-1", "ascii") and not codec.startswith("utf")
        if is_other and start.decode(declared, "replace") and _fits(chunks(), declared):
            return Encoding(declared)
    telling = _first(_beyond_ascii(chunks()), _GUESSING_SAMPLE)
    # Detectors misread short Western text, so they are asked only when whole words are not ASCII.
    if len(re.findall(rb"[\x80-\xff]{4,}", start)) > 2:
        whole_lines = telling[: telling.rfind(b"\n") + 1] or telling
        is_cut = len(telling) == _GUESSING_SAMPLE
        if guess := charset_normalizer.from_bytes(whole_lines if is_cut else telling).best():
            return Encoding(guess.encoding)
    windows, mac = telling.decode("cp1252", "replace"), telling.decode("mac_roman")
    # Excel for Mac saves in Mac Roman. Read as cp1252, its “café’s” becomes “cafŽÕs”.
    is_mac = _MISREAD.search(windows) and not _MISREAD.search(mac)
    return Encoding("mac_roman" if is_mac else "cp1252")


def _first(chunks: Iterable[bytes], size: int) -> bytes:
    start = b""
    for chunk in chunks:
        if len(start := start + chunk[:size]) >= size:
            break
    return start[:size]


def _beyond_ascii(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The chunks that can tell one encoding from another, each with the letter before it."""
    before = b""
    for chunk in chunks:
        if chunk.isascii():
            before = chunk[-1:]
        else:
            yield before + chunk
            before = b""


def _fits(chunks: Iterable[bytes], encoding: str) -> bool:
    try:
        for _ in codecs.iterdecode(chunks, encoding):
            pass
    except UnicodeError:
        return False
    return True


def _unmarked_utf16(sample: bytes) -> str:
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) < max(2, len(sample) / 4) or min(even, odd) > len(sample) / 20:
        return ""
    return "utf-16-le" if odd > even else "utf-16-be"


def _is_mostly_utf8(chunks: Iterable[bytes]) -> bool:
    broken = beyond_ascii = 0
    for text in codecs.iterdecode(chunks, "utf-8", "replace"):
        broken += text.count("\ufffd")
        beyond_ascii += len(text) - len(text.encode("ascii", "ignore"))
    return beyond_ascii - broken > broken


def _read_as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("cp1252-fallback", _read_as_cp1252)
