"""Bytes to text, for files as people really save them."""

import codecs
import re
from contextlib import suppress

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


def decode_text(data: bytes, name: str = "", *, declared: str = "") -> str:
    """The text of a file, with its line ends as they are and no NUL.

    `declared` is the charset that a header or a meta tag names. Those are often wrong, so it
    counts only when the bytes are not UTF-8.
    """
    subject = f"“{name}”" if name else "The file"
    remedy = "Save it as HTML or UTF-8 text, or paste its text."
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise UserError(f"{subject} is {kind}, not text. {remedy}")
    text = _decode(data, declared)
    sample = text[:_SAMPLE]
    if len(_CONTROLS.findall(sample)) > max(1, len(sample) // 50):
        raise UserError(f"{subject} is binary data, not text. {remedy}")
    text = text.replace("\x00", "").lstrip("\ufeff")
    if not text.strip():
        raise UserError(f"{subject} is empty. Choose a file that has text in it.")
    return text


def _decode(data: bytes, declared: str) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if wide := _unmarked_utf16(data[:_SAMPLE]):
        return data.decode(wide, "replace")
    with suppress(UnicodeDecodeError):
        return data.decode()
    if _is_mostly_utf8(data):
        return data.decode("utf-8", "cp1252-fallback")
    with suppress(LookupError, ValueError):
        # As in browsers, a page that says Latin-1 is taken to mean cp1252.
        if not codecs.lookup(declared).name.startswith(("iso8859-1", "ascii", "utf")):
            return data.decode(declared)
    # Detectors misread short Western text, so they are asked only when whole words are not ASCII.
    if len(re.findall(rb"[\x80-\xff]{4,}", data[:_SAMPLE])) > 2 and (
        guess := charset_normalizer.from_bytes(data).best()
    ):
        return str(guess)
    windows, mac = data.decode("cp1252", "cp1252-fallback"), data.decode("mac_roman")
    # Excel for Mac saves in Mac Roman. Read as cp1252, its “café’s” becomes “cafŽÕs”.
    return mac if _MISREAD.search(windows) and not _MISREAD.search(mac) else windows


def _unmarked_utf16(sample: bytes) -> str:
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) < max(2, len(sample) / 4) or min(even, odd) > len(sample) / 20:
        return ""
    return "utf-16-le" if odd > even else "utf-16-be"


def _is_mostly_utf8(data: bytes) -> bool:
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - broken > broken


def _read_as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("cp1252-fallback", _read_as_cp1252)
