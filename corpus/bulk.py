"""Working on many rows: in short batches, and with little cost for each."""

import json
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import Any, TypeVar

from django.db import connection
from django.db.models import DateTimeField, Field, ForeignKey, JSONField, Model
from django.utils import timezone

T = TypeVar("T")
M = TypeVar("M", bound=Model)

BATCH_SIZE = 500
# Below this, the extra query for the ids costs more than COPY saves.
FEWEST_COPIED = 10
# SQLite has no queue of writers. Those who wait try every 0.1 s, and get in only during a pause.
SQLITE_PAUSE_SECONDS = 0.11


def batches(values: Iterable[T], size: int = BATCH_SIZE) -> Iterator[list[T]]:
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch


def let_writers_in() -> None:
    """Call it between the transactions of a long piece of work."""
    if connection.vendor == "sqlite":
        time.sleep(SQLITE_PAUSE_SECONDS)


def insert(unsaved: Iterable[M]) -> list[M]:
    """`bulk_create`, by COPY on PostgreSQL, which spares Django compiling SQL for each value."""
    rows = list(unsaved)
    if not rows:
        return rows
    model = type(rows[0])
    if len(rows) < FEWEST_COPIED or connection.vendor != "postgresql":
        return model._default_manager.bulk_create(rows)
    quote, fields = connection.ops.quote_name, model._meta.concrete_fields
    table, names = model._meta.db_table, ", ".join(quote(str(field.column)) for field in fields)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.execute(
            "SELECT nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass)) "
            "FROM generate_series(1, %s)",
            [table, len(rows)],
        )
        for row, [pk] in zip(rows, cursor.fetchall(), strict=True):
            row.pk, row._state.adding, row._state.db = pk, False, connection.alias
        columns = [_column(field, rows) for field in fields]
        with cursor.copy(f"COPY {quote(table)} ({names}) FROM STDIN") as copy:
            for values in zip(*columns, strict=True):
                copy.write_row(values)
    return rows


def _column(field: "Field[Any, Any]", rows: list[M]) -> list[Any]:
    if isinstance(field, DateTimeField) and field.auto_now_add:
        now = timezone.now()
        for row in rows:
            setattr(row, field.attname, now)
    if isinstance(field, ForeignKey):
        # A related row may have been given its id only after it was assigned.
        for row in filter(field.is_cached, rows):
            if getattr(row, field.attname) is None:
                setattr(row, field.name, getattr(row, field.name))
    values = list(map(attrgetter(field.attname), rows))
    if isinstance(field, JSONField):
        return [None if value is None else json.dumps(value) for value in values]
    return values
