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
    *("publishdate", "publish-date", "pdate", "citation_date", "citation_online_date"),
)
_DATE_NAMES = re.compile(r"publish|posted|pub[_-]?date|(entry|post|article|release)[_-]?date", re.I)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
# 01/02/2024 is left out: only its writer knows which is the month.
_DATE_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/]?(?P<month>\d\d)[-/]?(?P<day>\d\d)",
        rf"\b{_MONTH} {_DAY},? {_YEAR}",
        rf"{_DAY}[ -]{_MONTH},?[ -]{_YEAR}",
    )
]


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
    dates += [_printed_date(root), *root.xpath("//time/@datetime")[:1], urlsplit(url).path]
    titles = [tags.get("og:title", ""), _text(story.get("headline"))]
    titles.append(one_line(root.xpath("string(//head/title)")))
    return Metadata(
        title=_title(root, [title for title in titles if title], publisher),
        url=url,
        publisher=publisher,
        published_on=next(filter(None, map(parse_date, dates)), None),
    )


def parse_date(text: str) -> date | None:
    for form in _DATE_FORMS:
        if found := form.search(text):
            month = found["month"].lower()
            with suppress(ValueError):
                number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
                return date(int(found["year"]), number, int(found["day"]))
    return None


def _printed_date(root: HtmlElement) -> str:
    """The first date that the page's markup calls a date of publication, outside its sidebars."""
    for element in root.iter("time", "span", "div", "p", "li", "dd", "abbr", "input"):
        if _DATE_NAMES.search(" ".join(element.get(n, "") for n in ("class", "id", "itemprop"))):
            stated = (element.get(name) for name in ("datetime", "content", "value"))
            text = next(filter(None, stated), "")
            if not text and len(element) < 5:
                text = one_line(element.text_content()[:500])
            is_aside = element.xpath("ancestor::aside | ancestor::nav")
            if len(text) < 80 and parse_date(text) and not is_aside:
                return text
    return ""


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
