"""JATS, the XML in which PMC, Europe PMC and most publishers give their papers."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import count

from lxml import etree

from corpus import limits
from corpus.decoding import ascii_start
from corpus.fulltext.drafts import Block, Kind, WholePaper
from corpus.fulltext.identity import licence_in
from corpus.fulltext.markers import MARK, marked, raised
from corpus.fulltext.passages import abstract_of, body_of, check_length, plain
from corpus.fulltext.tables import labels_in, row_texts
from corpus.links import clean_ids
from corpus.text import one_line
from jobs.errors import UserError

Element = etree._Element

_START = re.compile(
    r"\s*+(?>(?:<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>\s*|<\?[^>]*>\s*)*)"
    r"<(?:pmc-articleset\b|article\b.{0,4000}?<(?:front|processing-meta)\b)",
    re.DOTALL,
)
_FLOATS = {"table-wrap", "fig", "fig-group", "table-wrap-group"}
_APART = {*_FLOATS, "list", "def-list", "boxed-text", "disp-quote"}
_UNREAD = {
    *("ref-list", "fn", "object-id", "label", "title", "glossary", "supplementary-material"),
    *("tex-math", "annotation", "alt-text", "graphic", "media", "permissions", "sec-meta"),
    "kwd-group",
}
_SECTIONS = {"sec", "app", "ack", "notes", "boxed-text"}
_MATHML = "{http://www.w3.org/1998/Math/MathML}"


def is_jats(content: bytes) -> bool:
    return bool(_START.match(ascii_start(content)))


def read_jats(name: str, content: bytes) -> WholePaper:
    article = _article(name, content)
    check_length(sum(map(len, article.itertext())), name)
    meta = article.find("front/article-meta")
    meta = article if meta is None else meta
    given = {each.get("pub-id-type"): _line(each) for each in meta.iterfind("article-id")}
    number = (given.get("pmcid") or given.get("pmc") or "").removeprefix("PMC")
    ids = clean_ids(
        {"doi": given.get("doi"), "pmid": given.get("pmid"), "pmcid": number and f"PMC{number}"}
    )
    # The others are teasers, and summaries for lay readers or for the table of contents.
    abstracts = sorted(meta.iterfind("abstract"), key=lambda each: "abstract-type" in each.attrib)
    parts = [
        *article.iterfind("body"),
        *article.iterfind("back"),
        *article.iterfind("floats-group"),
    ]
    blocks = [block for part in parts for block in _part(part)]
    year = _line(meta.find("pub-date/year"))
    return WholePaper(
        title=_line(meta.find("title-group/article-title")),
        passages=abstract_of(_blocks(abstracts[0], 0)) if abstracts else (),
        doi=ids.get("doi", ""),
        pmid=ids.get("pmid", ""),
        pmcid=ids.get("pmcid", ""),
        journal=_line(article.find("front/journal-meta//journal-title")),
        year=int(year) if re.fullmatch("[0-9]{4}", year) else None,
        is_preprint=article.get("article-type") == "preprint",
        # A closed paper comes with its notes and no body.
        body=body_of(blocks) if article.find("body//p") is not None else (),
        licence=_licence(meta),
    )


def _article(name: str, content: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise UserError(
            f"“{name}” is not whole JATS XML ({error.msg}). Download the file again."
        ) from error
    articles = [root] if root.tag == "article" else root.findall("article")
    if len(articles) != 1:
        raise UserError(f"“{name}” holds {len(articles)} articles. Give one paper in each file.")
    return articles[0]


def _licence(meta: Element) -> str:
    """A Creative Commons licence by its short name, and any other in its own words."""
    for each in (*meta.iter("license"), *meta.iter("copyright-statement")):
        if words := licence_in(etree.tostring(each, encoding="unicode")) or _line(each):
            return words[:1000]
    return ""


def _part(part: Element) -> Iterator[Block]:
    yield Block("", Kind.HEADING, level=1)
    yield from _blocks(part, 0)


def _blocks(parent: Element, level: int) -> Iterator[Block]:
    for each in parent.iterchildren(etree.Element):
        yield from _block(each, level)


def _block(element: Element, level: int) -> Iterator[Block]:
    if element.tag in _SECTIONS:
        yield Block(_text(element.find("title")), Kind.HEADING, level=level + 1)
        yield from _blocks(element, level + 1)
        yield Block("", Kind.HEADING, level=level + 1)
    elif element.tag in ("table-wrap", "fig"):
        yield from _float(element)
    elif element.tag == "p":
        text = _text(element)
        # Some publishers leave their markers untagged.
        yield Block(text if element.find(".//xref") is not None else marked(text))
        for inner in element.iterchildren(*_APART):
            yield from _block(inner, level)
    elif element.tag not in _UNREAD:
        yield from _blocks(element, level)


def _float(element: Element) -> Iterator[Block]:
    written = _line(element.find("label"))
    label = next(iter(labels_in(written)), written.rstrip(".:"))
    for part in element.iterfind("caption/*"):
        yield Block(_text(part), Kind.CAPTION, label=label)
    for table in element.iter("table"):
        rows = list(table.iter("tr"))
        heads = len(table.findall("thead/tr")) or int(len(rows) > 1)
        grid = _grid(rows, heads)
        for text in row_texts(grid[:heads], grid[heads:]):
            yield Block(text, Kind.TABLE_ROW, label=label)
    for note in element.iterfind("table-wrap-foot//p"):
        yield Block(_text(note), Kind.CAPTION, label=label)


def _grid(rows: list[Element], heads: int) -> list[list[str]]:
    """A cell is repeated in each row that it spans, and a heading in each column too."""
    grid = []
    hanging: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(rows):
        cells = {column: text for column, (text, until) in hanging.items() if until > number}
        free = (column for column in count() if column not in cells)
        for cell in row.iterchildren("td", "th"):
            text = _text(cell)
            indent = " " if re.match(r"[ \n\t]*[\xa0\u2002-\u200a]", text) else ""
            for across in range(_span(cell, "colspan")):
                if (column := next(free)) >= limits.MAX_TABLE_COLUMNS:
                    break
                is_shown = number < heads or not across
                cells[column] = indent + one_line(text)[: limits.MAX_CELL_CHARACTERS] * is_shown
                hanging[column] = cells[column], number + _span(cell, "rowspan")
        grid.append([cells.get(column, "") for column in range(max(cells, default=0) + 1)])
    return grid


def _span(cell: Element, name: str) -> int:
    written = cell.get(name, "")
    return int(written) if re.fullmatch("[1-9][0-9]?", written) else 1


def _line(element: Element | None) -> str:
    return plain(_text(element))


def _text(element: Element | None) -> str:
    """An element's words, with a mark for each reference marker."""
    if element is None:
        return ""
    pieces = [element.text or ""]
    for child in element:
        before = next((piece for piece in reversed(pieces[-3:]) if piece), "")
        pieces += [_inline(child, before), child.tail or ""]
    return "".join(pieces)


def _inline(element: Element, before: str) -> str:
    if not isinstance(element.tag, str):  # An entity, which only the absent DTD defines.
        return unescape(element.text or "")
    tag, text = element.tag.removeprefix(_MATHML), _text(element)
    if tag in _UNREAD or tag in _APART:
        return ""
    if element.tag.startswith(_MATHML):
        parts = [_inline(each, "").strip() for each in element]
        return {"mfrac": "/", "msup": "^"}.get(tag, "").join(parts) or text.strip()
    if tag == "xref" and element.get("ref-type") == "bibr":
        return text + MARK if re.search(r"\d{4}|[^\W\d]{3}", text) else MARK
    if tag == "xref" and element.get("ref-type") in ("fn", "table-fn", "aff"):
        return ""
    if tag == "sup":
        return MARK if MARK in text else raised(text.strip(), before, element.tail or "")
    return f" {text} " if tag in ("break", "p", "disp-formula") else text
