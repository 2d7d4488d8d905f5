"""A paper's file, in any format, as its abstract and its body. Nothing here needs the database."""

from dataclasses import replace
from pathlib import PurePath

from corpus import limits
from corpus.decoding import ascii_start, decode_text
from corpus.fulltext.drafts import WholePaper
from corpus.fulltext.jats import is_jats, read_jats
from corpus.fulltext.passages import check_length, opening_of
from corpus.fulltext.plain import read_plain
from corpus.reading.abstracts import check_abstract_length
from jobs.errors import UserError


def is_pdf(content: bytes) -> bool:
    return ascii_start(content, 1024).lstrip().startswith("%PDF-")


def is_whole_paper(content: bytes) -> bool:
    """Whether the file is one paper, as a PDF or as JATS, and no list of papers."""
    return is_pdf(content) or is_jats(content)


def check_size(size: int, name: str) -> None:
    if size > limits.MAX_PAPER_BYTES:
        raise UserError(
            f"“{name}” is larger than the limit of {limits.MAX_PAPER_BYTES // limits.MEGABYTE} MB "
            "for a paper. Save it without its supplements, or with smaller pictures."
        )


def read_paper(name: str, content: bytes) -> WholePaper:
    """Reads a PDF, JATS or plain text, or raises UserError. The result always has an abstract."""
    check_size(len(content), name)
    paper = _read(name, content)
    if not (abstract := paper.passages or opening_of(paper.body)):
        raise UserError(f"“{name}” holds no abstract and no text of a paper. Choose another file.")
    check_abstract_length(sum(len(passage.text) for passage in abstract))
    check_length(sum(len(passage.text) for passage in paper.body), name)
    return replace(paper, passages=abstract)


def _read(name: str, content: bytes) -> WholePaper:
    if is_pdf(content):
        # PDFium is slow to load, and most processes never need it.
        from corpus.fulltext.pdf.paper import read_pdf

        return read_pdf(name, content)
    if is_jats(content):
        return read_jats(name, content)
    if content.strip() and PurePath(name).suffix.lower() == ".pdf":
        raise UserError(
            f"“{name}” is not a PDF, although it is named as one. A publisher's sign-in page may "
            "have been saved in its place. Download the paper again."
        )
    text = decode_text(content, name)
    if text.lstrip().lower().startswith(("<?xml", "<!doctype", "<html")):
        raise UserError(
            f"“{name}” is a web page, or XML other than JATS. Give the paper as a PDF, as JATS or "
            "as plain text."
        )
    return read_plain(name, text)
