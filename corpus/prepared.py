"""Queries that are compiled once. Django takes longer to build a small one than to run it."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

P = ParamSpec("P")
Row = TypeVar("Row")


@dataclass(frozen=True)
class _Slot:
    argument: int


def prepared(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """Make a function that builds a query into one that returns its rows.

    Its arguments are positional: numbers, strings, times, or lists of one of those. It may only
    hand them to lookups, since it is called once, with placeholders. A list that does not have
    exactly one value gets the ordinary query.
    """
    builder: Callable[..., QuerySet[Any, Row]] = build

    @cache
    def compiled(arity: int) -> tuple[QuerySet[Any, Row], Any, str, Any]:
        template = builder(*(RawSQL("%s", [_Slot(number)]) for number in range(arity)))
        compiler = template.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return template, compiler, sql, parameters

    @wraps(build)
    def rows(*arguments: Any) -> list[Row]:
        if any(isinstance(each, list) and len(each) != 1 for each in arguments):
            return list(builder(*arguments))
        template, shared, sql, parameters = compiled(len(arguments))
        values = [_value(arguments[p.argument]) if isinstance(p, _Slot) else p for p in parameters]
        # Threads share what was compiled, so each call runs a copy on its own connection.
        compiler = copy(shared)
        compiler.connection, compiler.as_sql = connections[DEFAULT_DB_ALIAS], lambda: (sql, values)
        query: Any = template.all()
        query.query.get_compiler = lambda *_, **__: compiler
        return list(query)

    return rows  # type: ignore[return-value]


def _value(argument: object) -> object:
    value = argument[0] if isinstance(argument, list) else argument
    if isinstance(value, datetime):
        return connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value(value)
    return value
