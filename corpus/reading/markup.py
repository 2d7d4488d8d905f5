"""HTML to blocks. Only text and link targets leave this module, never markup."""

import re
from urllib.parse import unquote, urldefrag

import lxml.html
from lxml import etree
from lxml.html import HtmlElement

from corpus import limits
from corpus.drafts import Link
from corpus.links import link_key
from corpus.links.urls import web_url
from corpus.reading.blocks import Block
from corpus.reading.sentences import NUMBERS, trimmed
from corpus.text import one_line, storable, superscript, visible
from jobs.errors import UserError

HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = HEADINGS | {
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details"),
    *("dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header"),
    *("hr", "html", "li", "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table"),
    *("td", "th", "tr", "ul"),
}
_NEVER_TEXT = {
    *("audio", "canvas", "iframe", "input", "noscript", "object", "script", "select", "style"),
    *("svg", "template", "textarea", "title", "video"),
}
_STRUCK = {"del", "s", "strike"}
_STRUCK_STYLE = re.compile(r"text-decoration(-line)?\s*:[^;]*line-through", re.IGNORECASE)
_FOR_SCREEN_READERS = re.compile(r"sr-only|\bsro\b|screen-?reader|visually-?hidden", re.IGNORECASE)
MARKER = re.compile(rf"{NUMBERS},?")
EXPONENT = re.compile(r"[-−–+]?\d{1,3}[-+]?")
_NOTE_PLACE = re.compile(
    r"#[\w:-]{0,30}?(?:cit|ref|note|fn|source)\D{0,30}(\d{1,3})", re.IGNORECASE
)
# What a raised number is a power of: a digit, a bracketed number, or a unit such as kg/m.
_BASE = re.compile(
    r"(?:(?<!\d{3})\d|(?<![^\W\d])(?:[A-Za-zχ]|[cdkmnµμ][mglL]|ft|ha|yr|mol|min|day|chi))$"
)


def parse_html(source: str) -> HtmlElement:
    # Browsers carry on after a stray closing tag of the page; lxml would drop the rest.
    source = re.sub(r"</(?:body|html)\s*>", "", storable(source), flags=re.IGNORECASE)
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        root = lxml.html.document_fromstring(source.encode(), parser)
    except etree.ParserError:
        return lxml.html.document_fromstring("<p></p>")
    depth = count = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        count += event == "start"
        if depth > limits.MAX_HTML_DEPTH or count > limits.MAX_HTML_ELEMENTS:
            raise UserError(
                f"The page is past the limit of {limits.MAX_HTML_ELEMENTS:,} elements, nested "
                f"{limits.MAX_HTML_DEPTH} deep. Paste the article's text instead."
            )
    return root


def html_blocks(root: HtmlElement, url: str = "") -> list[Block]:
    """All text of the document, in order. `url` is where its relative links start from."""
    writer = _BlockWriter(url, web_url(root.xpath("string(//base/@href)"), url) or url)
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            writer.close(element)
        elif _is_unseen(element) or _is_struck(element):
            walk.skip_subtree()
        elif marker := _scripted_marker(element):
            writer.write_marker(*marker)
            walk.skip_subtree()
        else:
            writer.open(element)
    return writer.blocks


def takes_exponent(before: str, after: str) -> bool:
    """Whether a raised number between these is a power or an isotope's, and so no marker."""
    return (after[:1].isupper() and before[-1:] in " ([") or bool(_BASE.search(before))


def _is_unseen(element: HtmlElement) -> bool:
    if element.tag in _NEVER_TEXT or _FOR_SCREEN_READERS.search(element.get("class", "")):
        return True
    # A hidden span is a tooltip. A hidden block is more often text behind “Read more”.
    is_hidden = "hidden" in element.attrib or re.search(r"display: ?none", element.get("style", ""))
    return element.get("role") == "tooltip" or (element.tag == "span" and bool(is_hidden))


def _is_struck(element: HtmlElement) -> bool:
    """What a correction has crossed out is no longer part of the sentence."""
    return element.tag in _STRUCK or bool(_STRUCK_STYLE.search(element.get("style", "")))


def _scripted_marker(element: HtmlElement) -> tuple[str, str] | None:
    """The number and target of a footnote marker that is no link, and that a script opens."""
    if element.tag not in ("span", "sup", "button", "a") or element.get("href", "#") != "#":
        return None
    for name, target in element.items():
        if name.startswith("data-") and (found := _NOTE_PLACE.fullmatch(target)):
            shown = element.text_content()[:200].strip("[]() \n\t")
            if re.fullmatch(r"\d{0,3}", shown) and not element.xpath(".//a[@href]"):
                return shown or found[1], target
    return None


class _BlockWriter:
    def __init__(self, url: str, base: str) -> None:
        self.blocks: list[Block] = []
        self._url, self._base = urldefrag(url).url, base
        self._key = link_key(url)
        self._pieces: list[str] = []
        self._length = 0
        self._recent = ""
        self._links: list[Link] = []
        self._places: set[str] = set()
        self._number: int | None = None
        self._counts: dict[HtmlElement, int] = {}
        self._containers: list[HtmlElement] = []
        self._anchor: tuple[HtmlElement, int, str] | None = None
        self._marker: HtmlElement | None = None
        self._power: HtmlElement | None = None

    def open(self, element: HtmlElement) -> None:
        if element.tag in _BLOCKS or (element.tag == "button" and not self._length):
            self.end_block()
            self._containers.append(element)
            self._count_item(element)
        elif element.tag == "br":
            self._break_line(element)
        elif element.tag in ("a", "sup") and self._marker is None and self._power is None:
            self._start_raised(element)
        if element.tag == "a" and (url := self._target(element.get("href", ""))):
            self._end_link()
            self._anchor = (element, self._length, url)
        self._places.update(filter(None, [element.get("id"), element.get("name")]))
        self._write(element.text)

    def close(self, element: HtmlElement) -> None:
        if self._anchor and self._anchor[0] is element:
            self._end_link()
            self._anchor = None
        if element is self._marker:
            self._marker = None
            self._write("]")
        elif element is self._power:
            self._power = None
        elif self._containers[-1] is element:
            self.end_block()
            self._containers.pop()
        if self._containers:
            self._write(element.tail)

    def write_marker(self, number: str, place: str) -> None:
        is_bracketed = self._recent.rstrip().endswith(("[", "("))
        self._write("" if is_bracketed else "[")
        start = self._length
        self._write(number)
        if self._anchor is None:
            self._links.append(Link(start, self._length, place))
        self._write("" if is_bracketed else "]")

    def end_block(self) -> None:
        self._end_link()
        if self._anchor:
            self._anchor = (self._anchor[0], 0, self._anchor[2])
        if text := "".join(self._pieces).rstrip():
            lineage = (self._containers[-1], *self._containers[-1].iterancestors())
            kind = "heading" if lineage[0].tag in HEADINGS else "body"
            links = [Link(*trimmed(text, link.start, link.end), link.url) for link in self._links]
            links = [link for link in links if link.start < link.end]
            self.blocks.append(Block(text, links, kind, lineage, self._places, self._number))
            self._places, self._number = set(), None
        self._pieces, self._length, self._recent, self._links = [], 0, "", []

    def _write(self, raw: str | None) -> None:
        if self._power is not None or not raw:
            return
        text = re.sub(r"\s+", " ", visible(raw))
        if not self._recent or self._recent[-1] == " ":
            text = text.lstrip()
        self._pieces.append(text)
        self._length += len(text)
        self._recent = (self._recent + text)[-20:]

    def _end_link(self) -> None:
        if self._anchor is None:
            return
        _, start, url = self._anchor
        # Word processors cut one link into several where its formatting changes.
        if self._links and (self._links[-1].end, self._links[-1].url) == (start, url):
            start = self._links.pop().start
        self._links.append(Link(start, self._length, url))

    def _start_raised(self, element: HtmlElement) -> None:
        """Bracket a footnote number that would run into its word, and write a power as one."""
        text = one_line(element.text_content()[:200])
        is_linked = self._anchor is not None or bool(element.xpath("descendant-or-self::a[@href]"))
        if element.tag == "a":
            is_raised = element.find(".//sup") is not None
            is_marker = is_linked and (is_raised or self._trails_text(element))
        else:
            is_marker = is_linked or not takes_exponent(self._recent, element.tail or "")
        if is_marker and MARKER.fullmatch(text):
            if not self._recent.rstrip().endswith(("[", "(")):
                self._write("[")
                self._marker = element
        elif element.tag == "sup" and not is_linked and EXPONENT.fullmatch(text):
            self._write(superscript(text))
            self._power = element

    def _trails_text(self, link: HtmlElement) -> bool:
        """Whether a link is glued to a word, or stands alone after a full stop or a marker."""
        if re.search(r"([^\W\d]|\]|\D[.!?][\"”’]?)$", self._recent):
            return True
        opens_sentence = (link.tail or "").lstrip()[:1].islower()
        return not opens_sentence and bool(re.search(r"([a-z]{4}[.!?]|\d\],?) ?$", self._recent))

    def _break_line(self, element: HtmlElement) -> None:
        """A line break ends a block, unless the sentence plainly runs on after it."""
        if (element.tail or "").lstrip()[:1].islower():
            self._write(" ")
        else:
            self.end_block()

    def _count_item(self, element: HtmlElement) -> None:
        parent = element.getparent()
        if element.tag == "li" and parent is not None and parent.tag == "ol":
            start = parent.get("start", "")
            first = int(start) if re.fullmatch("[0-9]{1,6}", start) else 1
            self._number = self._counts[parent] = self._counts.get(parent, first - 1) + 1

    def _target(self, href: str) -> str:
        page, _, place = href.strip().partition("#")
        if place and (not page or (self._url and web_url(page, self._base) == self._url)):
            return f"#{unquote(place)}"
        url = web_url(href, self._base)
        # A journal's page links to itself in many ways, and none is a citation.
        return "" if url and link_key(url) == self._key else url
