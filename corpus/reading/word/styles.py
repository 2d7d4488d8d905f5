"""What a Word file's styles and lists say about its text."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from corpus.reading.word.package import VALUE, Element, Package, W

# A style may be based on itself.
_LONGEST_CHAIN = 20
_OFF = ("0", "false", "off")


class Look(NamedTuple):
    # Hidden, or crossed out.
    is_left_out: bool
    is_raised: bool
    is_bold: bool
    is_symbol_font: bool


class Styles:
    def __init__(self, package: Package) -> None:
        self._styles = {each.get(f"{W}styleId", ""): each for each in package.children_of("styles")}
        self._styles.pop("", None)
        self._of_styles: dict[tuple[str, str], dict[str, Element]] = {}

    def look(self, holder: Element, paragraph_style: str = "") -> Look:
        """Of a run, or of the mark that ends a paragraph."""
        own = _properties(holder, "rPr")
        found = (
            self._inherited(paragraph_style, "rPr")
            | self._inherited(_value(own, "rStyle"), "rPr")
            | own
        )
        font = found.get(f"{W}rFonts")
        return Look(
            any(_is_on(found, name) for name in ("vanish", "strike", "dstrike")),
            _value(found, "vertAlign") == "superscript",
            _is_on(found, "b"),
            font is not None and font.get(f"{W}ascii") == "Symbol",
        )

    def kind(self, paragraph: Element) -> str:
        """The kind of its blocks. Built-in styles keep their English names in every language."""
        style = style_of(paragraph)
        names = [_value(_children(each), "name") for each in self._chain(style)] or [style]
        for name in map(str.lower, names):
            if re.fullmatch(r"heading ?\d|(sub)?title", name):
                return "heading"
            if re.fullmatch(r"(endnote ?)?bibliography", name):
                return "reference"
        is_in_outline = re.fullmatch("[0-8]", _value(self._of_paragraph(paragraph), "outlineLvl"))
        return "heading" if is_in_outline else "body"

    def list_of(self, paragraph: Element) -> str:
        """The id of the list at whose top level the paragraph stands, if any."""
        found = _properties_in(self._of_paragraph(paragraph), "numPr")
        return _value(found, "numId") if _value(found, "ilvl") in ("", "0") else ""

    def _of_paragraph(self, paragraph: Element) -> dict[str, Element]:
        return self._inherited(style_of(paragraph), "pPr") | _properties(paragraph, "pPr")

    def _inherited(self, style: str, group: str) -> dict[str, Element]:
        if (style, group) not in self._of_styles:
            found: dict[str, Element] = {}
            for each in self._chain(style):
                found = _properties(each, group) | found
            self._of_styles[style, group] = found
        return self._of_styles[style, group]

    def _chain(self, style: str) -> Iterator[Element]:
        for _ in range(_LONGEST_CHAIN):
            if (element := self._styles.get(style)) is None:
                return
            yield element
            style = _value(_children(element), "basedOn")


class Numbering:
    """Counts the items of numbered lists, whose numbers are not in the text."""

    def __init__(self, package: Package) -> None:
        defined = package.children_of("numbering")
        self._lists = {each.get(f"{W}numId"): each for each in defined if each.tag == f"{W}num"}
        self._top_levels = {
            each.get(f"{W}abstractNumId"): _properties(each, "lvl")
            for each in defined
            if each.tag == f"{W}abstractNum"
        }
        self._counts: Counter[str] = Counter()

    def next_in(self, list_id: str) -> int | None:
        if (found := self._lists.get(list_id)) is None:
            return None
        shared = _value(_children(found), "abstractNumId")
        level = self._top_levels.get(shared, {})
        if _value(level, "numFmt") != "decimal":
            return None
        # Lists of one definition are counted as one, unless a list starts again.
        restart = _value(_properties(found, "lvlOverride"), "startOverride")
        counter = f"list {list_id}" if restart else shared
        self._counts[counter] += 1
        first = restart or _value(level, "start")
        return (int(first) if re.fullmatch("[0-9]{1,6}", first) else 1) + self._counts[counter] - 1


def style_of(paragraph: Element) -> str:
    return _value(_properties(paragraph, "pPr"), "pStyle")


def _children(element: Element | None) -> dict[str, Element]:
    return {} if element is None else {str(child.tag): child for child in element}


def _properties(holder: Element, group: str) -> dict[str, Element]:
    return _children(next(holder.iterchildren(W + group), None))


def _properties_in(properties: dict[str, Element], group: str) -> dict[str, Element]:
    return _children(properties.get(W + group))


def _value(properties: dict[str, Element], name: str) -> str:
    found = properties.get(W + name)
    return "" if found is None else found.get(VALUE, "")


def _is_on(properties: dict[str, Element], name: str) -> bool:
    return W + name in properties and _value(properties, name) not in _OFF
