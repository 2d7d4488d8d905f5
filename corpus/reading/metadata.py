"""What a page says about itself."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from html import unescape
from typing import Any
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from corpus.links.urls import host_of, web_url
from corpus.text import one_line

_DATE_TAGS = (
    *("article:published_time", "datepublished", "citation_publication_date", "dc.date"),
    *("dc.date.issued", "dcterms.created", "parsely-pub-date", "sailthru.date", "pubdate", "date"),
    *("publishdate", "publish-date", "pdate"),
)


@dataclass(frozen=True)
class Metadata:
    title: str = ""
    url: str = ""
    publisher: str = ""
    published_on: date | None = None


def meta_tags(root: HtmlElement) -> dict[str, list[str]]:
    """The values of the meta tags, by their names in lower case."""
    tags: dict[str, list[str]] = {}
    for tag in root.iter("meta"):
        name = tag.get("name") or tag.get("property") or tag.get("itemprop") or ""
        if value := one_line(tag.get("content") or tag.get("value") or ""):
            tags.setdefault(name.lower(), []).append(value)
    return tags


def page_metadata(root: HtmlElement, url: str) -> Metadata:
    tags = {name: values[0] for name, values in meta_tags(root).items()}
    story = next((item for item in _linked_data(root) if "headline" in item), {})
    stated = [*root.xpath("//link[@rel='canonical']/@href"), tags.get("og:url", "")]
    # Some sites give their home page as every story's canonical URL.
    candidates = (web_url(each, url) for each in stated)
    url = next((each for each in candidates if _names_a_page(each)), url)

    publisher = tags.get("og:site_name") or _text(story.get("publisher"))
    publisher = host_of(urlsplit(web_url(publisher))) or publisher or host_of(urlsplit(url))
    dates = [_text(story.get("datePublished")), *(tags.get(name, "") for name in _DATE_TAGS)]
    dates += [*root.xpath("//time/@datetime")[:1], urlsplit(url).path]
    titles = [tags.get("og:title", ""), _text(story.get("headline"))]
    titles.append(one_line(root.xpath("string(//head/title)")))
    return Metadata(
        title=_title(root, [title for title in titles if title], publisher),
        url=url,
        publisher=publisher,
        published_on=next(filter(None, map(parse_date, dates)), None),
    )


def parse_date(text: str) -> date | None:
    if found := re.search(r"(?<!\d)((?:19|20)\d\d)[-/]?(\d\d)[-/]?(\d\d)(?!\d)", text):
        with suppress(ValueError):
            return date(*map(int, found.groups()))
    return None


def _names_a_page(url: str) -> bool:
    parts = urlsplit(url)
    return bool(parts.path.strip("/") or parts.query)


def _title(root: HtmlElement, stated: list[str], publisher: str) -> str:
    """The headline as printed, where the stated titles confirm which heading that is."""
    headings = [one_line(heading.text_content()) for heading in root.iter("h1")]
    for heading in headings:
        if any(heading in title and 2 * len(heading) > len(title) for title in stated):
            return heading
    if not stated:
        return next(filter(None, headings), "")
    return re.sub(rf" [|–—-] {re.escape(publisher)}$", "", stated[0], flags=re.IGNORECASE)


def _linked_data(root: HtmlElement) -> Iterator[dict[str, Any]]:
    for script in root.xpath("//script[@type='application/ld+json']/text()"):
        try:
            waiting = [json.loads(script, strict=False)]
        except (ValueError, RecursionError):
            continue
        while waiting:
            item = waiting.pop()
            if isinstance(item, list):
                waiting += reversed(item)
            elif isinstance(item, dict):
                waiting += [item.get("@graph"), item.get("mainEntity")]
                yield item


def _text(value: object) -> str:
    if isinstance(value, dict):
        value = value.get("name")
    return one_line(unescape(value)) if isinstance(value, str) else ""
