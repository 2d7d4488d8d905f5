"""Agreement figures laid out in rows, with a column for each group of items."""

from collections.abc import Iterator
from typing import NamedTuple

from annotations.quality.agreement import AgreementFigures
from annotations.quality.comparisons import Grouped
from annotations.quality.readings import Figure
from annotations.quality.records import Group

GROUP_NAMES: dict[str, str] = {
    Group.BLIND: "Blind",
    Group.PREFILLED: "Pre-filled",
    Group.UNAIDED: "No suggestion",
}
LINK_NAMES = {"1": "1 link", "2": "2 links", "3+": "3 or more links"}


class Row(NamedTuple):
    name: str
    links: str
    is_share: bool
    cells: list[Figure]


class Table(NamedTuple):
    columns: list[str]
    rows: list[Row]


def agreement_table(groups: Grouped) -> Table | None:
    """None if nothing was compared. Items with no suggestion get a column only if there are any."""
    if not _has_data(groups["all"]):
        return None
    columns = GROUP_NAMES | {"all": "All items"}
    if not _has_data(groups[Group.UNAIDED]):
        del columns[Group.UNAIDED]
    return Table(list(columns.values()), list(_rows([groups[group] for group in columns])))


def _rows(columns: list[AgreementFigures]) -> Iterator[Row]:
    for name, splits in [
        ("Spans match exactly", [figures["exact"] for figures in columns]),
        ("Spans overlap", [figures["overlap"] for figures in columns]),
    ]:
        for split, links in {"all": "", **LINK_NAMES}.items():
            yield Row(name, links, True, [by_links[split] for by_links in splits])
    detections = [figures["detection"] for figures in columns]
    if any(figure["n"] for figure in detections):
        yield Row("Uncited sentences: claim or not", "", True, detections)
    for name, cells in [
        ("Ratings: kappa, linear", [figures["kappa_linear"] for figures in columns]),
        ("Ratings: kappa, quadratic", [figures["kappa_quadratic"] for figures in columns]),
        ("Ratings: ordinal alpha", [figures["alpha"] for figures in columns]),
    ]:
        yield Row(name, "", False, cells)


def _has_data(figures: AgreementFigures) -> bool:
    return bool(figures["exact"]["all"]["n"] or figures["detection"]["n"] or figures["alpha"]["n"])
