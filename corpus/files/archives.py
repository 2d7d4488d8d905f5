"""Files as they arrive: alone, in a zip, or in a folder."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from corpus.files import limits
from corpus.limits import MEGABYTE
from corpus.text import storable
from jobs.errors import UserError

# What `zipfile` raises for a damaged, encrypted or oddly compressed archive.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
CHUNK_BYTES = 64 * 1024


@dataclass(frozen=True)
class Member:
    """A named file whose bytes are read only when they are wanted."""

    name: str
    chunks: Callable[[], Iterator[bytes]]

    @classmethod
    def holding(cls, data: bytes, name: str) -> "Member":
        limits.check_size(len(data), name)
        return cls(name, lambda: iter(partial(io.BytesIO(data).read, CHUNK_BYTES), b""))

    def read(self) -> bytes:
        return b"".join(self.chunks())

    def start(self) -> bytes:
        """Enough to tell the kind of file by."""
        return next(self.chunks(), b"")

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def open_zip(data: bytes, name: str) -> zipfile.ZipFile:
    """Checks the declared sizes, beyond which `zipfile` never unpacks."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except ZIP_ERRORS as error:
        raise UserError(f"“{name}” is damaged ({error}). Save or download it again.") from error
    _check_contents([entry.file_size for entry in archive.infolist()], name)
    # Python unpacks the other methods with no cap on memory.
    if {e.compress_type for e in archive.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise UserError(f"“{name}” is compressed in an unusual way. Make a standard zip.")
    return archive


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


def is_word_document(archive: zipfile.ZipFile) -> bool:
    names = archive.namelist()
    return "[Content_Types].xml" in names and any(name.startswith("word/") for name in names)


def members_of(data: bytes, name: str) -> list[Member]:
    """The files in a zip, or else the file itself."""
    limits.check_size(len(data), name)
    if not is_zip(data) or is_workbook(archive := open_zip(data, name)):
        return [Member.holding(data, name)]
    if is_word_document(archive):
        return [Member.holding(data, name)]
    if {"[Content_Types].xml", "mimetype", "Index/Document.iwa"} & set(archive.namelist()):
        raise UserError(
            f"“{name}” is an office document of a kind that cannot be read. "
            "Save a table as .xlsx or CSV, and an article as .docx, HTML or text."
        )
    return [
        Member(storable(entry.filename).replace("\\", "/"), partial(_unpack, archive, entry))
        for entry in archive.infolist()
        if not entry.is_dir() and not _is_hidden(entry.filename)
    ]


def members_at(path: Path, name: str = "") -> list[Member]:
    """The files in a folder or a zip, or else the file itself, which may be given a `name`."""
    if not path.is_dir():
        whole = Member(name or _name_of(Path(path.name)), partial(_chunks_at, path))
        # A pipe can be read only once.
        is_streamed = path.is_file() and not is_zip(whole.start())
        return [whole] if is_streamed else members_of(whole.read(), whole.name)
    found = {
        _name_of(file.relative_to(path)): file for file in sorted(path.rglob("*")) if file.is_file()
    }
    files = {name: file for name, file in found.items() if not _is_hidden(name)}
    _check_contents([file.stat().st_size for file in files.values()], str(path))
    return [Member(name, partial(_chunks_at, file)) for name, file in files.items()]


def members_in(file: IO[bytes], name: str) -> list[Member]:
    """As `members_at`, for a file on disk that stays open while they are read."""
    whole = Member(name, partial(_chunks_in, file))
    return members_of(whole.read(), name) if is_zip(whole.start()) else [whole]


def _chunks_in(file: IO[bytes]) -> Iterator[bytes]:
    """Each reader keeps its own place."""
    for offset in range(0, os.fstat(file.fileno()).st_size, CHUNK_BYTES):
        yield os.pread(file.fileno(), CHUNK_BYTES, offset)


def _chunks_at(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            limits.check_size(path.stat().st_size, path.name)
            size = 0
            while chunk := file.read(CHUNK_BYTES):
                limits.check_size(size := size + len(chunk), path.name)  # A pipe tells no size.
                yield chunk
    except OSError as error:
        raise UserError(f"“{path}” cannot be read: {error.strerror}. Check the path.") from error


def _name_of(path: Path) -> str:
    return storable(os.fsencode(path.as_posix()).decode(errors="replace"))


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    if entry.flag_bits & 1:
        raise UserError(f"“{entry.filename}” needs a password. Zip the files again without one.")
    try:
        with archive.open(entry) as file:
            yield from iter(partial(file.read, CHUNK_BYTES), b"")
    except ZIP_ERRORS as error:
        raise UserError(
            f"“{entry.filename}” cannot be unpacked ({error}). Zip the files again."
        ) from error


def _is_hidden(name: str) -> bool:
    """Whether an operating system or an editor put it there."""
    parts = [part for part in PurePosixPath(name).parts if part != ".."]
    return any(part.startswith((".", "__MACOSX", "~$")) for part in parts)


def _check_contents(sizes: list[int], name: str) -> None:
    if len(sizes) > limits.MAX_MEMBERS:
        raise UserError(
            f"“{name}” holds more than the limit of {limits.MAX_MEMBERS:,} files. Split it."
        )
    if sum(sizes) > limits.MAX_UNPACKED_BYTES:
        megabytes = limits.MAX_UNPACKED_BYTES // MEGABYTE
        raise UserError(f"“{name}” unpacks to more than the limit of {megabytes} MB. Split it.")
