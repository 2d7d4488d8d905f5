import re
from pathlib import PurePath
from textwrap import shorten
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from corpus import limits
from corpus.decoding import decode_text
from corpus.drafts import ArticleDraft
from corpus.files.bibliographies.kinds import LABELS, bibliography_kind
from corpus.files.notes import codec_named, note_controls, without_noted_nul
from corpus.links.urls import host_of, web_url
from corpus.reading.blocks import Block, link_bare_urls, sentences_of
from corpus.reading.body import body_blocks
from corpus.reading.chrome import without_chrome
from corpus.reading.markup import html_blocks, parse_html
from corpus.reading.metadata import Metadata, page_metadata
from corpus.reading.plain import markdown_blocks, text_blocks
from corpus.reading.references import mark_references, resolve_markers
from corpus.reading.saved import saved_page
from corpus.text import one_line, plain_line_ends, storable, uncoloured
from jobs.errors import UserError
from jobs.storage import typed_path

if TYPE_CHECKING:
    from corpus.http import Reply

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


def read_source(source: str) -> ArticleDraft:
    """Read the article at a URL or in a file."""
    if re.match(r"\s*https?://", source, re.IGNORECASE):
        return read_url(source)
    path = typed_path(source)
    try:
        with path.open("rb") as file:
            content = file.read(limits.MAX_PAGE_BYTES + 1)
    except OSError as error:
        raise UserError(
            f"Cannot read “{source}”: {error.strerror}. Give the path of a file, or a URL that "
            "starts with http:// or https://."
        ) from error
    return read_article(content, name=path.name)


def read_url(url: str, *, rests: bool = False) -> ArticleDraft:
    from corpus.http import Client, FetchError  # Reading a file need not wait for it to load.

    try:
        reply = Client(rests=rests).get(url.strip(), lambda reply: reply)
    except FetchError as error:
        remedy = "Check the address, or save the page from your browser and give that file."
        raise type(error)(f"{error} {remedy}", error.status) from None
    return read_article(decode_page(reply), url=reply.url)


def decode_page(reply: "Reply") -> str:
    """As in a browser, a stray byte in a page that is served as UTF-8 spoils only itself."""
    is_utf8 = codec_named(reply.charset) == "utf-8"
    body = reply.body.decode(errors="replace").encode() if is_utf8 else reply.body
    return _decode(body, reply.url, reply.charset)


def read_article(content: bytes | str, *, name: str = "", url: str = "") -> ArticleDraft:
    """Read HTML, Markdown or plain text. Every link is kept, whether to research or not."""
    name, url = one_line(name), web_url(url)
    subject = f"“{name or url}”" if name or url else "The article"
    if len(content) > limits.MAX_PAGE_BYTES:
        raise _too_much(subject, limits.MAX_PAGE_BYTES // limits.MEGABYTE, "MB")
    if isinstance(content, bytes) and (saved := saved_page(content, subject)):
        content, url = _decode(saved.html, name, saved.charset), url or web_url(saved.url)
    text = _decode(content, name) if isinstance(content, bytes) else without_noted_nul(content)
    text = plain_line_ends(storable(note_controls(uncoloured(text)))).lstrip("\ufeff")
    if kind := bibliography_kind(text, name):
        raise UserError(
            f"{subject} is a list of references ({LABELS[kind]}), with no story to check. Give it "
            "as papers: on the Files page, beside an article on the Check page, or with --papers."
        )

    blocks, metadata = _read_blocks(text, PurePath(name or urlsplit(url).path), url, subject)
    _check_size(blocks, subject)
    mark_references(blocks)
    resolve_markers(blocks)
    _check_size(blocks, subject)
    sentences = tuple(sentences_of(blocks))
    if not sentences:
        raise UserError(
            f"{subject} has no text to read. If the page needs JavaScript or a sign-in, copy the "
            "article from your browser and paste it."
        )
    if len(sentences) > limits.MAX_SENTENCES:
        raise _too_much(subject, limits.MAX_SENTENCES, "sentences")
    return ArticleDraft(
        sentences,
        title=metadata.title or _opening_words(sentences[0].text),
        url=metadata.url,
        publisher=metadata.publisher or host_of(urlsplit(metadata.url)),
        published_on=metadata.published_on,
    )


def _read_blocks(text: str, path: PurePath, url: str, subject: str) -> tuple[list[Block], Metadata]:
    suffix = path.suffix.lower()
    has_tags = suffix in HTML_SUFFIXES and bool(re.search(r"</\w+>", text))
    if suffix not in MARKDOWN_SUFFIXES and (has_tags or _OPENS_WITH_TAG.match(text)):
        return _read_html(text, url, subject)
    if len(text) > limits.MAX_ARTICLE_CHARACTERS:
        raise _too_much(subject, limits.MAX_ARTICLE_CHARACTERS, "characters")
    if suffix in MARKDOWN_SUFFIXES or _MARKUP_IN_TEXT.search(text):
        blocks, metadata = markdown_blocks(text, url)
    else:
        blocks, metadata = text_blocks(text), Metadata(url=url)
    for block in blocks:
        link_bare_urls(block)
    return blocks, metadata


def _read_html(text: str, url: str, subject: str) -> tuple[list[Block], Metadata]:
    root = parse_html(text)
    if not url and (saved_from := _SAVED_FROM.search(text[:4096])):
        url = web_url(saved_from[1])
    metadata = page_metadata(root, url)
    blocks = html_blocks(root, url or metadata.url)
    _check_size(blocks, subject)
    # Browsers wrap what is copied in a page of its own, with this comment.
    if _WHOLE_PAGE.search(text) and "<!--StartFragment" not in text:
        return body_blocks(root, blocks, metadata.url), metadata
    if sum(len(block.text) for block in blocks) > SHORT_FRAGMENT_CHARACTERS:
        is_whole_page = root.xpath("//main | //article//h1")
        blocks = (
            body_blocks(root, blocks, metadata.url) if is_whole_page else without_chrome(blocks)
        )
    for block in blocks:
        link_bare_urls(block)
    return blocks, metadata


def _decode(content: bytes, name: str, charset: str = "") -> str:
    if not charset and (declared := _DECLARED_CHARSET.search(content[:4096])):
        charset = declared[1].decode()
    return decode_text(content, name, declared=charset)


def _opening_words(text: str) -> str:
    return text if len(text) <= 120 else shorten(text, 100, placeholder="…")


def _check_size(blocks: list[Block], subject: str) -> None:
    if sum(len(block.text) for block in blocks) > limits.MAX_ARTICLE_CHARACTERS:
        raise _too_much(subject, limits.MAX_ARTICLE_CHARACTERS, "characters")
    if sum(len(block.web_links) for block in blocks) > limits.MAX_LINKS:
        raise _too_much(subject, limits.MAX_LINKS, "links")
    if len(blocks) > limits.MAX_SENTENCES:
        raise _too_much(subject, limits.MAX_SENTENCES, "sentences")


def _too_much(subject: str, limit: int, unit: str) -> UserError:
    return UserError(
        f"{subject} is past the limit of {limit:,} {unit} for one article. Give the article "
        "alone, or split it into parts."
    )
