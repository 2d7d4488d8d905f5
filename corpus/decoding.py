"""Bytes to text, for files as people really save them."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from corpus.files.notes import codec_named, current_notes, without_noted_nul
from jobs.errors import UserError
from jobs.text import without_nul
from ml.encodings import UNICODE, likeliest_encoding

_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an old Office document",
    b"{\\rtf": "an RTF document",
    b"\x1f\x8b": "a gzip archive",
    **dict.fromkeys([b"\x89PNG", b"\xff\xd8\xff", b"GIF89a"], "an image"),
}
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 2**17

# Gives a file's bytes from their start, each time that it is called.
Chunks = Callable[[], Iterable[bytes]]


class Encoding(NamedTuple):
    name: str
    errors: str = "replace"


def decode_text(data: bytes, name: str = "", *, declared: str = "") -> str:
    """The text of a file, with its line ends as they are and no NUL.

    `declared` is the charset that a header or a meta tag names. Those are often wrong, so it
    counts only when the bytes are not Unicode.
    """
    chunks = [data[start : start + _SAMPLE // 2] for start in range(0, len(data), _SAMPLE // 2)]
    return "".join(decoded_pieces(chunks, encoding_of(lambda: chunks, name, declared), name))


def decoded_pieces(chunks: Iterable[bytes], encoding: Encoding, name: str = "") -> Iterator[str]:
    line = 0
    try:
        for piece in codecs.iterdecode(chunks, *encoding):
            yield without_noted_nul(piece if line else piece.lstrip("\ufeff"))
            line = (line or 1) + piece.count("\n")
    except UnicodeError as error:
        before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line = (line or 1) + before.count(b"\n")
        raise UserError(
            f"{_subject(name)}, line {line}: This is not {encoding.name} text. Save the whole file "
            "as UTF-8, or name its encoding."
        ) from error


def encoding_of(chunks: Chunks, name: str = "", declared: str = "") -> Encoding:
    """Raises UserError for a file that holds no text."""
    subject, remedy = _subject(name), "Save it as HTML or UTF-8 text, or paste its text."
    sample = start = _first(chunks())
    if kind := next((kind for mark, kind in _SIGNATURES.items() if start.startswith(mark)), ""):
        raise UserError(f"{subject} is {kind}, not text. {remedy}")
    if len(start) == _SAMPLE:
        sample = _first(dropwhile(bytes.isascii, chunks())) or start
        while not sample[-2:].isascii():  # It must not end inside a character.
            sample = sample[:-4]
    notes = current_notes()
    found = likeliest_encoding(sample, codec_named(declared))
    encoding = Encoding(found if found in UNICODE else notes.encoding or found, "strict")
    text = start[:8192].decode(encoding.name, "replace")
    if len(_CONTROLS.findall(text)) > max(1, len(text) // 50):
        raise UserError(f"{subject} is binary data, not text. {remedy}")
    if not any(map(str.strip, decoded_pieces(chunks(), encoding, name))):
        raise UserError(f"{subject} is empty. Choose a file that has text in it.")
    notes.encodings.add(encoding.name)
    if encoding.name not in (*UNICODE, notes.encoding, codec_named(declared)):
        notes.say_guessed(subject, found, sample.decode(found))
    return encoding


def ascii_start(data: bytes | str, length: int = 16_384) -> str:
    """A file's first tags, whatever its encoding. What is not ASCII becomes a space."""
    start = data[:length].decode("latin-1") if isinstance(data, bytes) else data[:length]
    return re.sub(r"[^\0-\x7f]+", " ", without_nul(start))


def _subject(name: str) -> str:
    return f"“{name}”" if name else "The file"


def _first(chunks: Iterable[bytes]) -> bytes:
    return bytes(islice(chain.from_iterable(chunks), _SAMPLE))
