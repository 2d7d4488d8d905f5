"""What somebody gives as the papers that a story is about: files, addresses or pasted text."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from corpus import limits
from corpus.about import add_about, given_about
from corpus.confidential import withhold
from corpus.decoding import decode_text
from corpus.files.bibliographies.kinds import bibliography_kind
from corpus.files.papers import is_pubmed_xml
from corpus.files.problems import quoted
from corpus.files.tables import JSON_SUFFIXES
from corpus.fulltext.drafts import WholePaper
from corpus.fulltext.reading import check_size, is_whole_paper, read_paper
from corpus.library import add_papers
from corpus.models import Article
from corpus.reading.bare_links import bare_links
from corpus.text import plain_line_ends, storable, visible
from jobs.commands import read_file
from jobs.errors import UserError
from jobs.storage import typed_path

PASTED = "The pasted paper"
# A longer line that holds a DOI is the paper's own text, and no reference to it.
LONGEST_REFERENCE = 500
# Fewer words are a title or a mistyped address, and would pass for a paper's findings.
FEWEST_WORDS = 25


@dataclass(frozen=True)
class GivenPapers:
    papers: tuple[WholePaper, ...] = ()
    urls: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.papers) + len(self.urls)

    def __add__(self, other: "GivenPapers") -> "GivenPapers":
        both = GivenPapers(self.papers + other.papers, tuple(dict.fromkeys(self.urls + other.urls)))
        _check_count(len(both))
        return both


NO_PAPERS = GivenPapers()


@transaction.atomic
def attach(article: Article, given: GivenPapers) -> None:
    """Store the papers in the story's project, and check the story against them."""
    if article.replaced_by_id:
        raise UserError("This story has changed since. Add the paper to its newer version.")
    papers = add_papers(article.project, given.papers)
    withhold(papers, article)
    add_about(article, papers, given.urls)
    _check_count(given_about(article).count())


def from_uploads(sent: Sequence["str | UploadedFile"]) -> GivenPapers:
    """Each is a file, or what `_from_text` takes."""
    _check_count(sum(map(bool, sent)))
    return sum(map(_from_upload, sent), NO_PAPERS)


def from_arguments(arguments: Sequence[str]) -> GivenPapers:
    """Each is the path of a file, or what `_from_text` takes."""
    _check_count(len(arguments))
    return sum(map(_from_argument, arguments), NO_PAPERS)


def _check_count(count: int) -> None:
    if count > limits.MAX_PAPERS_OF_STORY:
        raise UserError(
            f"A story can be about {limits.MAX_PAPERS_OF_STORY} papers at most. Link to the others "
            "in its text."
        )


def _from_file(name: str, content: bytes) -> GivenPapers:
    if is_whole_paper(content):
        return GivenPapers((read_paper(name, content),))
    is_table = name.lower().endswith((".csv", ".tsv", ".xlsx", *JSON_SUFFIXES))
    if is_table or is_pubmed_xml(content) or bibliography_kind(content, name):
        raise UserError(
            f"“{name}” is a table or a list of references. Give the paper itself or its DOI. "
            "Such a list belongs under “Abstracts of your own”, or after --papers."
        )
    words = decode_text(content, name).split() if len(content) <= LONGEST_REFERENCE else []
    if words and all(map(_urls_in, words)):
        return _from_text("\n".join(words))
    return GivenPapers((read_paper(name, content),))


def _from_text(text: str) -> GivenPapers:
    """One paper's text, or else lines that each hold a DOI, a PMID or a URL."""
    lines = [line.strip() for line in plain_line_ends(visible(text)).split("\n")]
    named = [_urls_in(line) for line in lines if line]
    if all(named):
        return NO_PAPERS + GivenPapers(urls=tuple(url for urls in named for url in urls))
    unnamed = [line for line in lines if line and not _urls_in(line)]
    if sum(len(line.split()) for line in unnamed) < FEWEST_WORDS:
        raise UserError(
            f"{quoted(unnamed[0])} is no DOI, PMID or web address, and is too short to be a paper. "
            "Give one of those on each line, or paste the paper's abstract or its whole text."
        )
    return GivenPapers((read_paper(PASTED, storable(text).encode()),))


def _from_upload(upload: "str | UploadedFile") -> GivenPapers:
    if isinstance(upload, str):
        return _from_text(upload)
    check_size(upload.size or 0, str(upload))
    return _from_file(str(upload), upload.read())


def _from_argument(argument: str) -> GivenPapers:
    if not argument.strip():
        raise UserError("--about is empty. Give a paper's file, its DOI or its address.")
    is_text = _urls_in(argument) or len(argument.split()) >= FEWEST_WORDS
    # `Path.exists` raises for a text that is too long to be a name.
    if is_text and not os.path.exists(argument):  # noqa: PTH110
        return _from_text(argument)
    path = typed_path(argument)
    if path.is_file():
        check_size(path.stat().st_size, path.name)
    return _from_file(path.name, read_file(path))


def _urls_in(line: str) -> list[str]:
    if re.fullmatch(r"\d{1,9}", line):
        line = f"PMID: {line}"
    elif re.match(r"10\.\d{4,9}/", line):
        line = f"doi:{line}"
    is_short = len(line) <= LONGEST_REFERENCE or len(line.split()) == 1
    return [link.url for link in bare_links(line)] if is_short else []
