"""Zips of saved pages."""

import zlib
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from corpus import limits
from corpus.drafts import ArticleDraft
from corpus.reading.articles import HTML_SUFFIXES, MARKDOWN_SUFFIXES, read_article
from corpus.text import one_line
from jobs.errors import UserError

PAGE_SUFFIXES = (*HTML_SUFFIXES, *MARKDOWN_SUFFIXES, ".txt")

_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)


def read_zip(
    data: bytes, name: str = "", *, on_error: Callable[[str, UserError], None] | None = None
) -> Iterator[ArticleDraft]:
    """The articles in a zip, by file name. The zip's limits are checked before any is read.

    A page that cannot be read raises, unless `on_error` is there to be told its name and why.
    """
    subject = f"“{one_line(name)}”" if name else "The zip"
    try:
        archive = ZipFile(BytesIO(data))
    except _DAMAGE as error:
        raise UserError(f"{subject} is damaged, or is no zip. Make the zip again.") from error
    entries = archive.infolist()
    pages = sorted(filter(_is_page, entries), key=lambda entry: entry.filename)
    megabytes = sum(page.file_size for page in pages) / limits.MEGABYTE
    for amount, limit, unit in [
        (len(entries), limits.MAX_ZIP_ENTRIES, "files"),
        (len(pages), limits.MAX_ZIP_PAGES, "pages"),
        (megabytes, limits.MAX_ZIP_UNPACKED_BYTES // limits.MEGABYTE, "MB unpacked"),
    ]:
        if amount > limit:
            raise UserError(f"{subject} is past the limit of {limit:,} {unit}. Split it in parts.")
    if not pages:
        raise UserError(f"{subject} holds no pages. Zip files of: {', '.join(PAGE_SUFFIXES)}.")
    return _read_pages(archive, pages, on_error)


def _read_pages(
    archive: ZipFile, pages: list[ZipInfo], on_error: Callable[[str, UserError], None] | None
) -> Iterator[ArticleDraft]:
    with archive:
        for page in pages:
            name = one_line(page.filename)
            try:
                yield read_article(_unpack(archive, page, name), name=name)
            except UserError as error:
                if on_error is None:
                    raise
                on_error(name, error)


def _unpack(archive: ZipFile, page: ZipInfo, name: str) -> bytes:
    # Python unpacks the other methods with no cap on memory.
    if page.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise UserError(f"“{name}” is compressed in an unusual way. Make a standard zip.")
    try:
        with archive.open(page) as file:
            return file.read(limits.MAX_PAGE_BYTES + 1)
    except _DAMAGE as error:
        raise UserError(
            f"“{name}” is damaged or has a password. Make the zip again, with no password."
        ) from error


def _is_page(entry: ZipInfo) -> bool:
    """Leave out what macOS adds, and the frames that a browser saves beside a page."""
    path = PurePosixPath(entry.filename.replace("\\", "/"))
    is_extra = path.name.startswith(".") or any(
        folder == "__MACOSX" or folder.endswith("_files") for folder in path.parts[:-1]
    )
    return path.suffix.lower() in PAGE_SUFFIXES and not entry.is_dir() and not is_extra
