import re
from textwrap import shorten
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from corpus import limits
from corpus.drafts import ArticleDraft
from corpus.files.notes import codec_named
from corpus.links.urls import host_of, web_url
from corpus.reading.blocks import sentences_of
from corpus.reading.readers import Source, check_size, decode_markup, read_blocks, too_much
from corpus.reading.references import mark_references, resolve_markers
from corpus.reading.word import is_word
from corpus.text import one_line
from jobs.clearance import Clearance, clearance
from jobs.errors import UserError
from jobs.storage import typed_path

if TYPE_CHECKING:
    from corpus.http import Reply


def read_source(source: str) -> ArticleDraft:
    """Read the article at a URL or in a file."""
    if re.match(r"\s*https?://", source, re.IGNORECASE):
        with clearance(Clearance.PUBLIC):
            return read_url(source)
    path = typed_path(source)
    try:
        with path.open("rb") as file:
            content = file.read(limits.MAX_WORD_BYTES + 1)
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
    return read_article(reply.body if is_word(reply.body) else decode_page(reply), url=reply.url)


def decode_page(reply: "Reply") -> str:
    """As in a browser, a stray byte in a page that is served as UTF-8 spoils only itself."""
    is_utf8 = codec_named(reply.charset) == "utf-8"
    body = reply.body.decode(errors="replace").encode() if is_utf8 else reply.body
    return decode_markup(body, reply.url, reply.charset)


def read_article(content: bytes | str, *, name: str = "", url: str = "") -> ArticleDraft:
    """Read any format in `READERS`. Every link is kept, whether to research or not."""
    name, url = one_line(name), web_url(url)
    subject = f"“{name or url}”" if name or url else "The article"
    source = Source(content, name, url, subject)
    most_bytes = limits.MAX_WORD_BYTES if source.word_file else limits.MAX_PAGE_BYTES
    if len(content) > most_bytes:
        raise too_much(subject, most_bytes // limits.MEGABYTE, "MB")
    blocks, metadata = read_blocks(source)
    check_size(blocks, subject)
    mark_references(blocks)
    resolve_markers(blocks)
    check_size(blocks, subject)
    sentences = tuple(sentences_of(blocks))
    if not sentences:
        raise UserError(
            f"{subject} has no text to read. If the page needs JavaScript or a sign-in, copy the "
            "article from your browser and paste it."
        )
    if len(sentences) > limits.MAX_SENTENCES:
        raise too_much(subject, limits.MAX_SENTENCES, "sentences")
    return ArticleDraft(
        sentences,
        title=metadata.title or _opening_words(sentences[0].text),
        url=metadata.url,
        publisher=metadata.publisher or host_of(urlsplit(metadata.url)),
        published_on=metadata.published_on,
        word_file=source.word_file,
    )


def _opening_words(text: str) -> str:
    return text if len(text) <= 120 else shorten(text, 100, placeholder="…")
