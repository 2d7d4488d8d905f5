"""Abstracts and titles that come with HTML or JATS tags."""

import re
from html import unescape

from corpus.drafts import PassageDraft
from corpus.reading.abstracts import section_passages
from corpus.text import one_line, superscript

_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[\w-]+))*\s*/?>"""
# Abstracts hold a bare `<` (P<0.05) beside their tags, so only known tags are taken for tags.
_INLINE_TAG = re.compile(
    r"</?(?:[a-z]+:[a-z][\w-]*|i|b|u|a|em|strong|italic|bold|underline|sub|sup|inf|sc|scp|small|span"
    rf"|font|xref|ext-link|uri|named-content|styled-content|inline-formula){_ATTRIBUTES}",
    re.IGNORECASE,
)
_BLOCK_TAG = re.compile(
    r"</?(?:\w+:)?(?:p|sec|section|br|div|li|list|list-item|ul|ol|abstract|abstracttext)"
    + _ATTRIBUTES,
    re.IGNORECASE,
)
_HEADING = re.compile(
    rf"<(?:\w+:)?(?:title|h\d){_ATTRIBUTES}(.{{0,200}}?)</(?:\w+:)?(?:title|h\d)>",
    re.DOTALL | re.IGNORECASE,
)
_LABELLED = re.compile(r'<AbstractText\b[^<>]{0,200}?\bLabel="([^"<>]*)"[^<>]*>')
_RAISED = re.compile(r"(?<!\s)\s*\n\s*(?=<jats:su[bp]>)|<(?:jats:)?sup>(.{0,100}?)</(?:jats:)?sup>")
# Some publishers escape their tags once more.
_ESCAPED_TAG = re.compile(r"&lt;(/?(?:jats:[\w-]+|i|b|p|br ?/?|em|strong|su[bp]|h\d))&gt;")
_ENTITY = re.compile(r"&#?\w{1,30};")


def has_tags(text: str) -> bool:
    return any(each.search(text) for each in (_INLINE_TAG, _BLOCK_TAG, _HEADING, _ESCAPED_TAG))


def without_markup(text: str) -> str:
    """Text that may or may not be markup. If it has no tag or entity, it stays as it is."""
    return plain_text(text) if has_tags(text) else _ENTITY.sub(lambda each: unescape(each[0]), text)


def plain_text(markup: str | None) -> str:
    return one_line(_without_tags(markup or ""))


def markup_passages(markup: str | None) -> tuple[PassageDraft, ...]:
    """The sentences of an abstract in HTML or JATS, with its headings as their sections."""
    first, *rest = _HEADING.split(
        _LABELLED.sub(r"<h4>\1</h4>", _ESCAPED_TAG.sub(r"<\1>", markup or ""))
    )
    sections = [("", first), *zip(rest[::2], rest[1::2], strict=True)]
    return section_passages(
        (plain_text(label).rstrip(":."), _without_tags(text)) for label, text in sections
    )


def _without_tags(markup: str) -> str:
    markup = _ESCAPED_TAG.sub(r"<\1>", markup)
    text = _RAISED.sub(
        lambda raised: superscript(unescape(_INLINE_TAG.sub("", raised[1] or "")).strip()), markup
    )
    return unescape(_INLINE_TAG.sub("", _BLOCK_TAG.sub("\n\n", re.sub(r"\s+", " ", text))))
