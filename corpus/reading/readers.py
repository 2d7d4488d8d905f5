"""The formats in which an article can come, as a table."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import urlsplit

from corpus import limits
from corpus.decoding import decode_text
from corpus.drafts import FileDraft
from corpus.files.bibliographies.kinds import LABELS, bibliography_kind
from corpus.files.notes import note_controls, without_noted_nul
from corpus.links.urls import web_url
from corpus.reading.blocks import Block, link_bare_urls
from corpus.reading.body import body_blocks
from corpus.reading.chrome import without_chrome
from corpus.reading.markup import html_blocks, parse_html
from corpus.reading.metadata import Metadata, page_metadata
from corpus.reading.plain import markdown_blocks, text_blocks
from corpus.reading.saved import SAVED_SUFFIXES, SavedPage, saved_page
from corpus.reading.word import WORD_SUFFIXES, is_word
from corpus.text import plain_line_ends, storable, uncoloured
from jobs.errors import UserError

HTML_SUFFIXES = (".html", ".htm", ".xhtml")
MARKDOWN_SUFFIXES = (".md", ".markdown")

# A paste up to this long is a chosen passage. A longer one may be a whole page, menus and all.
SHORT_FRAGMENT_CHARACTERS = 1_500

_OPENS_WITH_TAG = re.compile(r"\s*<(!|\?xml|[a-z][\w-]*(\s[^<>]*)?/?>)", re.IGNORECASE)
_WHOLE_PAGE = re.compile(r"<(!doctype|html|head|body)[\s>]", re.IGNORECASE)
_MARKUP_IN_TEXT = re.compile(
    r"\]\(\s*<?(https?:|www\.|doi:|[/#])|^#{1,6} \S|^\[[^\]\n]{1,99}\]: +<?http|^\[\^[\w-]+\]:"
    r"|<a\s[^<>]*href|</(p|div|sup)>",
    re.IGNORECASE | re.MULTILINE,
)
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+)")
_DECLARED_CHARSET = re.compile(rb"(?:charset|encoding)\s*=\s*[\"']?([\w-]{1,30})", re.IGNORECASE)

Blocks = tuple[list[Block], Metadata]


@dataclass(frozen=True)
class Source:
    """An article as it came."""

    content: bytes | str
    name: str
    url: str
    subject: str  # What messages call it.

    @property
    def suffix(self) -> str:
        return PurePath(self.name or urlsplit(self.url).path).suffix.lower()

    @cached_property
    def text(self) -> str:
        """Refuses a file that is not text, so a binary format must be tried before it is used."""
        content = self.content
        text = (
            decode_markup(content, self.name)
            if isinstance(content, bytes)
            else without_noted_nul(content)
        )
        return plain_line_ends(storable(note_controls(uncoloured(text)))).lstrip("\ufeff")

    @cached_property
    def saved(self) -> SavedPage | None:
        return saved_page(self.content, self.subject) if isinstance(self.content, bytes) else None

    @cached_property
    def word_file(self) -> FileDraft | None:
        if isinstance(self.content, bytes) and is_word(self.content, self.suffix):
            return FileDraft(self.name, self.content)
        return None


class Reader(NamedTuple):
    recognises: Callable[[Source], object]
    read: Callable[[Source], Blocks]
    # The endings by which imports and the evidence library take a file for an article.
    suffixes: tuple[str, ...] = ()


def read_blocks(source: Source) -> Blocks:
    return next(each for each in READERS.values() if each.recognises(source)).read(source)


def _read_word(source: Source) -> Blocks:
    from corpus.reading.word.document import word_blocks  # python-docx is slow to load.

    assert source.word_file
    return word_blocks(source.word_file.content, source.name or source.url, source.url)


def _read_saved_page(source: Source) -> Blocks:
    assert source.saved
    html = decode_markup(source.saved.html, source.name, source.saved.charset)
    return read_blocks(replace(source, content=html, url=source.url or web_url(source.saved.url)))


def _bibliography_kind(source: Source) -> str:
    return bibliography_kind(source.text, source.name) or ""


def _refuse_bibliography(source: Source) -> Blocks:
    raise UserError(
        f"{source.subject} is a list of references ({LABELS[_bibliography_kind(source)]}), with no "
        "story to check. Give it as papers: on the Files page, beside an article on the Check "
        "page, or with --papers."
    )


def _is_html(source: Source) -> bool:
    has_tags = source.suffix in HTML_SUFFIXES and re.search(r"</\w+>", source.text)
    return source.suffix not in MARKDOWN_SUFFIXES and bool(
        has_tags or _OPENS_WITH_TAG.match(source.text)
    )


def _read_html(source: Source) -> Blocks:
    text, url = source.text, source.url
    root = parse_html(text)
    if not url and (saved_from := _SAVED_FROM.search(text[:4096])):
        url = web_url(saved_from[1])
    metadata = page_metadata(root, url)
    blocks = html_blocks(root, url or metadata.url)
    check_size(blocks, source.subject)
    # Browsers wrap what is copied in a page of its own, with this comment.
    if _WHOLE_PAGE.search(text) and "<!--StartFragment" not in text:
        return body_blocks(root, blocks, metadata.url), metadata
    if sum(len(block.text) for block in blocks) > SHORT_FRAGMENT_CHARACTERS:
        is_whole_page = root.xpath("//main | //article//h1")
        blocks = (
            body_blocks(root, blocks, metadata.url) if is_whole_page else without_chrome(blocks)
        )
    return _with_bare_links(blocks), metadata


def _is_markdown(source: Source) -> bool:
    return source.suffix in MARKDOWN_SUFFIXES or bool(_MARKUP_IN_TEXT.search(_short_text(source)))


def _read_markdown(source: Source) -> Blocks:
    blocks, metadata = markdown_blocks(_short_text(source), source.url)
    return _with_bare_links(blocks), metadata


def _read_text(source: Source) -> Blocks:
    return _with_bare_links(text_blocks(_short_text(source))), Metadata(url=source.url)


# The first that recognises a source reads it.
READERS = {
    "word": Reader(lambda source: source.word_file, _read_word, WORD_SUFFIXES),
    "saved page": Reader(lambda source: source.saved, _read_saved_page, SAVED_SUFFIXES),
    "bibliography": Reader(_bibliography_kind, _refuse_bibliography),
    "html": Reader(_is_html, _read_html, HTML_SUFFIXES),
    "markdown": Reader(_is_markdown, _read_markdown, MARKDOWN_SUFFIXES),
    "text": Reader(lambda source: True, _read_text),
}
ARTICLE_SUFFIXES = tuple(suffix for reader in READERS.values() for suffix in reader.suffixes)


def _short_text(source: Source) -> str:
    if len(source.text) > limits.MAX_ARTICLE_CHARACTERS:
        raise too_much(source.subject, limits.MAX_ARTICLE_CHARACTERS, "characters")
    return source.text


def _with_bare_links(blocks: list[Block]) -> list[Block]:
    for block in blocks:
        link_bare_urls(block)
    return blocks


def decode_markup(content: bytes, name: str, charset: str = "") -> str:
    if not charset and (declared := _DECLARED_CHARSET.search(content[:4096])):
        charset = declared[1].decode()
    return decode_text(content, name, declared=charset)


def check_size(blocks: list[Block], subject: str) -> None:
    if sum(len(block.text) for block in blocks) > limits.MAX_ARTICLE_CHARACTERS:
        raise too_much(subject, limits.MAX_ARTICLE_CHARACTERS, "characters")
    if sum(len(block.web_links) + len(block.commented) for block in blocks) > limits.MAX_LINKS:
        raise too_much(subject, limits.MAX_LINKS, "links")
    if sum(len(block.references) for block in blocks) > limits.MAX_LINKS:
        raise too_much(subject, limits.MAX_LINKS, "references")
    if len(blocks) > limits.MAX_SENTENCES:
        raise too_much(subject, limits.MAX_SENTENCES, "sentences")


def too_much(subject: str, limit: int, unit: str) -> UserError:
    return UserError(
        f"{subject} is past the limit of {limit:,} {unit} for one article. Give the article "
        "alone, or split it into parts."
    )
