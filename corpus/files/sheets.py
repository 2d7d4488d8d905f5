"""What a sheet shows beyond its cells' values: hyperlinks, and cells merged down a column.

openpyxl reads those only by loading a whole workbook into memory, so they are streamed here.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from zipfile import ZipFile

from lxml import etree
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.cell import range_boundaries

from corpus.files.values import LinkedText

_FORMULA = re.compile(r'\s*HYPERLINK\(\s*"([^"]+)"\s*(?:[,;]\s*(?:"([^"]*)"\s*\)$)?|\))', re.I)


@dataclass(frozen=True)
class _Stretch:
    """Cells of one column that share a hyperlink or, with no URL, are merged."""

    column: int
    last_row: int
    url: str = ""
    # What a formula shows, for workbooks that hold no results.
    label: str = ""


@dataclass
class Overlay:
    by_first_row: dict[int, list[_Stretch]] = field(default_factory=lambda: defaultdict(list))

    def add(self, cells: str, url: str = "", label: str = "") -> None:
        column, first_row, _, last_row = range_boundaries(cells)
        if column and first_row and last_row:
            self.by_first_row[first_row].append(_Stretch(column - 1, last_row, url, label))

    def apply(self, rows: Iterable[Sequence[object]]) -> Iterator[list[object]]:
        links: dict[int, _Stretch] = {}
        merged: dict[int, tuple[int, object]] = {}
        for number, row in enumerate(rows, start=1):
            cells = dict(enumerate(row))
            starting = self.by_first_row.get(number, [])
            links = {k.column: k for k in [*links.values(), *starting] if k.url}
            links = {column: link for column, link in links.items() if link.last_row >= number}
            for column, link in links.items():
                shown = cells.get(column) or link.label
                if shown and isinstance(shown, str):
                    cells[column] = LinkedText(shown, link.url)
            merged = {column: each for column, each in merged.items() if each[0] >= number}
            merged |= {m.column: (m.last_row, cells.get(m.column)) for m in starting if not m.url}
            # A row that holds nothing of its own stays empty.
            if any(cell is not None for cell in row):
                cells |= {column: value for column, (_, value) in merged.items()}
            yield [cells.get(column) for column in range(max(cells, default=-1) + 1)]


def read_overlay(archive: ZipFile, path: str) -> Overlay:
    """`path` is the sheet's XML file within the workbook."""
    overlay, targets = Overlay(), {}
    if (relations := get_rels_path(path)) in archive.namelist():
        targets = {each.id: each.Target for each in get_dependents(archive, relations)}
    tags = ["{*}row", "{*}f", "{*}hyperlink", "{*}mergeCell"]
    with archive.open(path) as file:
        for _, element in etree.iterparse(file, tag=tags, resolve_entities=False):
            kind, cells = etree.QName(element).localname, element.get("ref", "")
            if kind == "f" and (found := _FORMULA.match(element.text or "")):
                if cell := element.getparent().get("r"):
                    overlay.add(cell, found[1], found[2] or found[1])
            elif kind == "hyperlink":
                named = next((v for name, v in element.items() if name.endswith("}id")), "")
                if url := targets.get(named):
                    place = element.get("location")
                    overlay.add(cells, f"{url}#{place}" if place else url)
            elif kind == "mergeCell":
                overlay.add(cells)
            element.clear()
    return overlay
