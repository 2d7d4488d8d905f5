"""What a field's hidden instruction points at: a page, a place in the file, or cited works."""

import base64
import json
import re
from html import unescape
from typing import Any, NamedTuple

from corpus.links.urls import web_url
from corpus.reading.bare_links import bare_links
from corpus.text import one_line

_ARGUMENT = re.compile(r'(\\[lot*] *)?(?:"([^"]*)"|([^\s"\\]\S*))|\\\w')
_BIBLIOGRAPHY = re.compile(
    r"\s*(ADDIN (ZOTERO_BIBL|EN\.REFLIST|[\w ]{0,30}CSL_BIBLIOGRAPHY)|(MENDELEY_)?BIBLIOGRAPHY)"
)
# In Google Docs, a reference manager marks its citations with links to itself.
_MANAGERS_LINK = re.compile(r"https?://(www\.)?(zotero\.org/google-docs/|paperpile\.com/[bc]/)")
_MENDELEY_CITE = "MENDELEY_CITATION_v3_"


class Target(NamedTuple):
    """An address, a `#bookmark`, or a cited work, which may have no address."""

    url: str
    title: str = ""
    authors: tuple[str, ...] = ()
    year: str = ""
    journal: str = ""


def targets_of(instruction: str) -> tuple[Target, ...]:
    """Of a field, or of a content control by its tag."""
    if instruction.startswith(_MENDELEY_CITE):
        return _csl_works(decoded(instruction.removeprefix(_MENDELEY_CITE)))
    name, rest = [*instruction.split(maxsplit=1), "", ""][:2]
    match name.upper():
        case "HYPERLINK":
            given = [(switch.strip(), a or b) for switch, a, b in _ARGUMENT.findall(rest) if a or b]
            first = dict(reversed(given))
            return link_to(first.get("", ""), first.get("\\l", ""))
        case "REF" | "NOTEREF" if rest:
            return link_to("", rest.split()[0])
        case "ADDIN" if rest.startswith("EN.CITE"):
            return _endnote_works(rest)
        case "ADDIN":
            return _csl_works(rest)
    return ()


def link_to(address: str, place: str) -> tuple[Target, ...]:
    """Word keeps what follows an address's `#` apart."""
    whole = f"{address}#{place}" if place and "#" not in address else address
    url = whole if whole.startswith("#") else web_url(whole)
    return (Target(url),) if url and not _MANAGERS_LINK.match(url) else ()


def is_bibliography(instruction: str) -> bool:
    return bool(_BIBLIOGRAPHY.match(instruction))


def decoded(data: str) -> str:
    try:
        return base64.b64decode(f"{data}==").decode(errors="replace")
    except ValueError:
        return ""


def _csl_works(instruction: str) -> tuple[Target, ...]:
    """Zotero and Mendeley. A citation that cannot be read is left as the words that it shows."""
    try:
        citation, _ = json.JSONDecoder(strict=False).raw_decode(instruction, instruction.index("{"))
    except (ValueError, RecursionError):
        return ()
    items = (_at(each, "itemData") for each in _listed(_at(citation, "citationItems")))
    return tuple(filter(any, map(_csl_work, items)))


def _csl_work(item: object) -> Target:
    def text(*path: str | int) -> str:
        return _text(_at(item, *path))

    names = (_at(each, "family") or _at(each, "literal") for each in _listed(_at(item, "author")))
    return Target(
        # Zotero keeps identifiers that have no field of their own in the note.
        _address(text("DOI"), f"PMID: {text('PMID')} {text('PMCID')} {text('note')}", text("URL")),
        text("title"),
        tuple(filter(None, map(_text, names))),
        text("issued", "date-parts", 0, 0),
        text("container-title"),
    )


def _endnote_works(instruction: str) -> tuple[Target, ...]:
    return tuple(filter(any, map(_endnote_work, instruction.split("<record>")[1:])))


def _endnote_work(record: str) -> Target:
    def texts(tag: str) -> list[str]:
        found = re.findall(rf"<{tag}>(?:<style[^<>]*>)?([^<]*)", record)
        return [one_line(unescape(each)) for each in found] or [""]

    return Target(
        _address(texts("electronic-resource-num")[0], "", texts("url")[0]),
        texts("title")[0],
        tuple(name.partition(",")[0] for name in texts("author") if name),
        texts("year")[0],
        texts("secondary-title")[0],
    )


def _address(doi: str, identifiers: str, url: str) -> str:
    if found := re.search(r"10\.\d{4,9}/\S+", doi):
        return web_url(f"doi:{found[0]}")
    named = (link.url for link in bare_links(identifiers) if identifiers[link.start] in "PD")
    return next(named, web_url(url))


def _at(value: Any, *path: str | int) -> object:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _text(value: object) -> str:
    return (
        one_line(re.sub(r"</?\w+[^<>]*>", "", str(value))) if isinstance(value, str | int) else ""
    )
