"""Zips of saved pages."""

from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from corpus import limits
from corpus.drafts import ArticleDraft
from corpus.files.archives import Member, members_of
from corpus.reading.articles import HTML_SUFFIXES, MARKDOWN_SUFFIXES, read_article
from jobs.errors import UserError

PAGE_SUFFIXES = (*HTML_SUFFIXES, *MARKDOWN_SUFFIXES, ".txt")

OnError = Callable[[str, UserError], None]


def read_zip(
    data: bytes, name: str = "pages.zip", *, on_error: OnError | None = None
) -> Iterator[ArticleDraft]:
    """The articles in a zip, by file name. The zip's limits are checked before any is read.

    A page that cannot be read raises, unless `on_error` is there to be told its name and why.
    """
    pages = sorted(filter(_is_page, members_of(data, name)), key=lambda page: page.name)
    if len(pages) > limits.MAX_ZIP_PAGES:
        raise UserError(
            f"“{name}” holds more than the limit of {limits.MAX_ZIP_PAGES:,} pages. Split it."
        )
    if not pages:
        raise UserError(f"“{name}” holds no pages. Zip files of: {', '.join(PAGE_SUFFIXES)}.")
    return _read_pages(pages, on_error)


def _read_pages(pages: list[Member], on_error: OnError | None) -> Iterator[ArticleDraft]:
    for page in pages:
        try:
            yield read_article(page.read(), name=page.name)
        except UserError as error:
            if on_error is None:
                raise
            on_error(page.name, error)


def _is_page(member: Member) -> bool:
    """Leave out the frames that a browser saves in a folder beside a page."""
    folders = PurePosixPath(member.name).parts[:-1]
    return member.suffix in PAGE_SUFFIXES and not any(each.endswith("_files") for each in folders)
