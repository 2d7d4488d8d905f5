"""A whole paper as plain data: read from a source, and not yet stored."""

from dataclasses import dataclass
from enum import StrEnum

from corpus.drafts import PaperDraft

# Stands in a block's text in place of a space, once for each page that is turned there.
PAGE_TURN = "\f"


class Kind(StrEnum):
    TEXT = "text"
    TABLE_ROW = "table_row"
    CAPTION = "caption"
    # Only a block is one. A passage has the headings above it as its section.
    HEADING = "heading"


@dataclass(frozen=True)
class Block:
    """A heading, a paragraph or a table's row, as a reader of one format found it."""

    text: str
    kind: Kind = Kind.TEXT
    page: int | None = None
    # Of a heading: 1 for the highest, and 0 if the format does not say.
    level: int = 0
    # Headings that look alike have the same.
    look: str = ""
    # Of a row or a caption, such as "Table 2".
    label: str = ""


@dataclass(frozen=True)
class BodyPassage:
    text: str
    section: str = ""
    page: int | None = None
    paragraph: int = 0
    kind: str = Kind.TEXT.value
    cites_others: bool = False


@dataclass(frozen=True)
class WholePaper(PaperDraft):
    """`passages` is its abstract. No `body` means that the source held only that."""

    body: tuple[BodyPassage, ...] = ()
    pages: int | None = None
    licence: str = ""
