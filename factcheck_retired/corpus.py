from collections.abc import Callable, Iterable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
Row = TypeVar("Row")


def prepared(build: Callable[P, Iterable[Row]]) -> Callable[P, list[Row]]:
    """Make a function that builds a query into one that returns its rows."""

    @wraps(build)
    def rows(*arguments: P.args, **named: P.kwargs) -> list[Row]:
        return list(build(*arguments, **named))

    return rows
