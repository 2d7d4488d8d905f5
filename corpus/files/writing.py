"""Writing files as streams of bytes, so that an export of any size needs little memory."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

CHUNK_BYTES = 64 * 1024

# Apostrophes already in front count too, so that reading can take off exactly one.
_FORMULA = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r])")
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def spreadsheet_safe(text: str) -> str:
    """Text that no spreadsheet will run: an apostrophe goes before what could start a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def spreadsheet_original(text: str) -> str:
    """Undo `spreadsheet_safe`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_chunks(
    header: Sequence[str], rows: Iterable[Sequence[object]], *, bom: bool = True
) -> Iterator[bytes]:
    """CSV in UTF-8. Excel needs the byte-order mark to read accents; a pipe may not want it."""

    def lines() -> Iterator[str]:
        buffer = io.StringIO("\ufeff" if bom else "", newline="")
        buffer.seek(0, io.SEEK_END)
        writer = csv.writer(buffer)
        for row in chain([header], rows):
            writer.writerow(spreadsheet_safe(c) if isinstance(c, str) else c for c in row)
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()

    return encoded(lines())


def json_lines_chunks(records: Iterable[object]) -> Iterator[bytes]:
    return encoded(f"{_one_line(record)}\n" for record in records)


def json_array_chunks(records: Iterable[object]) -> Iterator[bytes]:
    items = (f"{',' if n else ''}\n{_one_line(record)}" for n, record in enumerate(records))
    return encoded(chain("[", items, ["\n]\n"]))


def zip_chunks(members: Iterable[tuple[str, str]]) -> Iterator[bytes]:
    """A zip of `(name, text)` pairs. Only its table of contents is held until the end."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members:
            archive.writestr(name, text)
            if len(pipe.written) >= CHUNK_BYTES:
                yield pipe.drain()
    yield pipe.drain()


def encoded(pieces: Iterable[str]) -> Iterator[bytes]:
    """UTF-8, gathered into chunks large enough to be worth a write."""
    chunk = bytearray()
    for piece in pieces:
        chunk += piece.encode()
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    if chunk:
        yield bytes(chunk)


def _one_line(record: object) -> str:
    # JSON allows these three unescaped, but many readers of JSON lines take them for line ends.
    line = _ENCODER.encode(record)
    if line.isascii():
        return line
    return re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line)


class _Pipe:
    """A file that cannot seek, which makes `zipfile` write strictly forwards."""

    def __init__(self) -> None:
        self.written = bytearray()

    def write(self, data: bytes, /) -> int:
        self.written += data
        return len(data)

    def drain(self) -> bytes:
        data = bytes(self.written)
        self.written.clear()
        return data

    def flush(self) -> None: ...

    def close(self) -> None: ...
