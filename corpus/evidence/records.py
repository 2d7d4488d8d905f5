"""Evidence as plain data: read from a file or found by a search, and not yet stored."""

import re
from dataclasses import dataclass, field

from corpus.text import digest_of


@dataclass(frozen=True)
class Text:
    """As much of a document, an abstract or a web page as is known."""

    sentences: tuple[str, ...]
    title: str = ""
    url: str = ""
    # The library holds it, so it is no snippet cut from a longer page.
    is_stored: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class DocumentDraft(Text):
    file_name: str = ""
    # Excerpts under one URL, or else one title in one file, are gathered into one document.
    is_excerpt: bool = False


@dataclass(frozen=True)
class Hit:
    passage: str
    source: Text


def fingerprint(text: str) -> str:
    """What two copies of a sentence share, however each is punctuated. 1.5 stays apart from 15."""
    return "".join(re.findall(r"[^\W_]+|(?<=\d)\.(?=\d)", text.casefold()))


def digest(*parts: str) -> str:
    return digest_of(parts)
