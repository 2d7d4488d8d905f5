"""A table's rows, each written so that it reads on its own."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

Row = Sequence[str]

_FLOAT_LABEL = re.compile(
    r"(?P<extra>(?i:supplement(?:ary|al)|extended\sdata|appendix)\s|e)?"
    r"(?P<word>T(?i:able|ab\b)|F(?i:igure|ig\b))\.?\s?(?P<number>[SA]?\d{1,3}|[IVX]{1,4}\b)"
)
_SEVERAL = re.compile(r"\b(Table|Fig)(?:ure)?s\.?\s?(\d{1,3}(?:(?:,? and|,) \d{1,3}){0,20})")
_CAPTION = re.compile(rf"{_FLOAT_LABEL.pattern}(?:\s?[.:|–—-]\s+|[.:]?$|[.:—]?\s?(?=[A-Z(]))")


def labels_in(text: str) -> list[str]:
    """The tables and figures that a text mentions, each in one spelling: “Figure 2”."""
    singly = _SEVERAL.sub(lambda found: re.sub(r"\d+", rf"{found[1]} \g<0>", found[2]), text)
    return [_label(found) for found in _FLOAT_LABEL.finditer(singly)]


def split_caption(text: str) -> tuple[str, str]:
    """A caption's label and its words. The label is empty if the text is no caption."""
    found = _CAPTION.match(text)
    return (_label(found), text[found.end() :]) if found else ("", text)


def row_texts(head: Sequence[Row], body: Sequence[Row]) -> Iterator[str]:
    """“Pressure — Tea: 128; Water: 134”. A first cell that starts with a space is indented."""
    columns = zip_longest(*head, fillvalue="")
    headings = [" ".join(dict.fromkeys(filter(None, map(str.strip, each)))) for each in columns]
    rows = [row for row in body if any(map(str.strip, row))]
    indents = any(row[0][:1].isspace() and row[0].strip() for row in rows)
    group = label = ""
    for number, (first, *cells) in enumerate(rows, 1):
        label = first.strip() or label
        is_indented = first[:1].isspace() or not first
        if indents and not is_indented:
            group = ""
        values = [
            f"{heading}: {cell.strip()}" if heading else cell.strip()
            for heading, cell in zip_longest(headings[1:], cells, fillvalue="")
            if cell.strip()
        ]
        if values:
            is_bare = headings and headings[0] and not any(map(str.isalpha, label))
            name = ", ".join(filter(None, [group, f"{headings[0]} {label}" if is_bare else label]))
            yield " — ".join(filter(None, [name, "; ".join(values)]))
        elif number == len(rows) or not any(map(str.strip, rows[number][1:])):
            yield label
        if not values or (indents and not is_indented):
            group = label


def _label(found: re.Match[str]) -> str:
    word = "Table" if found["word"][0] == "T" else "Figure"
    extra = found["extra"] or ""
    return f"{extra if extra == 'e' else extra.title()}{word} {found['number']}"
