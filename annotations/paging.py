"""Numbered pages whose cost does not grow with the list."""

from functools import cached_property
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

# An exact count of more would mean reading every matching row.
MOST_COUNTED = 1_000
LAST_PAGE = 1_000_000


class Tally(NamedTuple):
    number: int
    is_exact: bool  # If not, there are more.

    def __str__(self) -> str:
        return f"{self.number:,}{'' if self.is_exact else '+'}"


def tally(rows: QuerySet[Any, Any], beyond: int = 0) -> Tally:
    return capped(rows.order_by().values("pk")[: beyond + MOST_COUNTED + 1].count(), beyond)


def capped(found: int, beyond: int = 0) -> Tally:
    most = beyond + MOST_COUNTED
    return Tally(min(found, most), found <= most)


def page_of(rows: QuerySet[Any], size: int, number: str | None) -> Page[Any]:
    """As `Paginator.get_page`, but it counts only some way past the page that is asked for."""
    try:
        wanted = min(max(int(number or 1), 1), LAST_PAGE)
    except ValueError:
        wanted = 1
    return _Paginator(rows, size, tally(rows, beyond=(wanted - 1) * size)).get_page(wanted)


class _Paginator(Paginator[Any]):
    def __init__(self, rows: QuerySet[Any], size: int, counted: Tally) -> None:
        super().__init__(rows, size)
        self.tally = counted

    @cached_property
    def count(self) -> int:
        return self.tally.number + (not self.tally.is_exact)

    @property
    def is_open_ended(self) -> bool:
        return not self.tally.is_exact
