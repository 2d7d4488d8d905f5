"""Files as they arrive: alone, in a zip, or in a folder."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from corpus.files import limits
from corpus.limits import MEGABYTE
from corpus.text import storable
from jobs.errors import UserError

# What `zipfile` raises for a damaged, encrypted or oddly compressed archive.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Member:
    """A named file whose bytes are read only when they are wanted."""

    name: str
    read: Callable[[], bytes]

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


def members_of(data: bytes, name: str) -> list[Member]:
    """The files in a zip, or else the file itself."""
    limits.check_size(len(data), name)
    if not is_zip(data) or is_workbook(archive := open_zip(data, name)):
        return [Member(name, lambda: data)]
    if {"[Content_Types].xml", "mimetype", "Index/Document.iwa"} & set(archive.namelist()):
        raise UserError(
            f"“{name}” is an office document of a kind that cannot be read. "
            "Save a table as .xlsx or CSV, and an article as HTML or text."
        )
    return [
        Member(storable(entry.filename).replace("\\", "/"), partial(_unpack, archive, entry))
        for entry in archive.infolist()
        if not entry.is_dir() and not _is_hidden(entry.filename)
    ]


def members_at(path: Path) -> list[Member]:
    """The files in a folder or a zip, or else the file itself."""
    if not path.is_dir():
        return members_of(read_path(path), _name_of(Path(path.name)))
    found = {
        _name_of(file.relative_to(path)): file for file in sorted(path.rglob("*")) if file.is_file()
    }
    files = {name: file for name, file in found.items() if not _is_hidden(name)}
    _check_contents([file.stat().st_size for file in files.values()], str(path))
    return [Member(name, partial(read_path, file)) for name, file in files.items()]


def read_path(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            limits.check_size(path.stat().st_size, path.name)
            # A pipe has no size to ask for.
            data = file.read(limits.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"“{path}” cannot be read: {error.strerror}. Check the path.") from error
    limits.check_size(len(data), path.name)
    return data


def _name_of(path: Path) -> str:
    return storable(os.fsencode(path.as_posix()).decode(errors="replace"))


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & 1:
        raise UserError(f"“{entry.filename}” needs a password. Zip the files again without one.")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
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
