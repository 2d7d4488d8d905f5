"""Articles and papers as plain data: read from a source, and not yet stored."""

from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Link:
    start: int
    end: int
    url: str


@dataclass(frozen=True)
class ReferenceDraft:
    """Words that cite a work with no link of their own, such as “[3]” or “Lee et al., 2020”."""

    start: int
    end: int
    # Its entry in the list of references, else its authors and year.
    text: str = ""
    # The link of that entry.
    url: str = ""


@dataclass(frozen=True)
class SentenceDraft:
    text: str
    links: tuple[Link, ...] = ()
    paragraph: int = 0
    kind: str = "body"
    references: tuple[ReferenceDraft, ...] = ()


@dataclass(frozen=True)
class FileDraft:
    name: str
    content: bytes


@dataclass(frozen=True)
class ArticleDraft:
    sentences: tuple[SentenceDraft, ...]
    title: str = ""
    url: str = ""
    publisher: str = ""
    published_on: date | None = None
    word_file: FileDraft | None = None


@dataclass(frozen=True)
class PassageDraft:
    text: str
    section: str = ""


@dataclass(frozen=True)
class PaperDraft:
    """No passages means that the record has no abstract."""

    title: str = ""
    passages: tuple[PassageDraft, ...] = ()
    url: str = ""
    doi: str = ""
    pmid: str = ""
    pmcid: str = ""
    journal: str = ""
    year: int | None = None
    publication_types: tuple[str, ...] = ()
    species: tuple[str, ...] = ()
    notice: str = ""
    is_preprint: bool = False
    source: str = "user"
    # Further keys to file the paper under, such as `pii:…`.
    aliases: tuple[str, ...] = ()
    # In order, each as “Lee, Jin”, “Lee J” or “Jin Lee”.
    authors: tuple[str, ...] = ()
