"""Working on many rows: in short batches, and with little cost for each."""

import json
import time
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice
from operator import attrgetter
from typing import Any, TypeVar

from django.db import connection, connections, transaction
from django.db.models import DateTimeField, Field, ForeignKey, JSONField, Model
from django.utils import timezone

T = TypeVar("T")
M = TypeVar("M", bound=Model)

BATCH_SIZE = 500
# Below this, the extra query for the ids costs more than plain values save.
FEWEST_COPIED = 10
# SQLite has no queue of writers. Those who wait try every 0.1 s, and get in only during a pause.
SQLITE_PAUSE_SECONDS = 0.11
# What SQLite's driver stores as it is.
_PLAIN = {str, int, float, bool, type(None)}


def batches(values: Iterable[T], size: int = BATCH_SIZE) -> Iterator[list[T]]:
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch


def let_writers_in() -> None:
    """Call it between the transactions of a long piece of work."""
    if connection.vendor == "sqlite":
        time.sleep(SQLITE_PAUSE_SECONDS)


def insert(unsaved: Iterable[M]) -> list[M]:
    """`bulk_create`, but many rows go in as plain values, so Django compiles no SQL for each."""
    rows = list(unsaved)
    if not rows:
        return rows
    model = type(rows[0])
    if len(rows) < FEWEST_COPIED:
        return model._default_manager.bulk_create(rows)
    quote, table, fields = (
        connection.ops.quote_name,
        model._meta.db_table,
        model._meta.concrete_fields,
    )
    target = f"{quote(table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        for row, pk in zip(rows, _new_ids(cursor, table, len(rows)), strict=True):
            row.pk, row._state.adding, row._state.db = pk, False, connection.alias
        values = zip(*(_column(field, rows) for field in fields), strict=True)
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for each in values:
                    copy.write_row(each)
        else:
            marks = f"({', '.join(['%s'] * len(fields))})"
            for batch in batches(values, connection.ops.bulk_batch_size(fields, rows)):
                statement = f"INSERT INTO {target} VALUES {', '.join([marks] * len(batch))}"
                cursor.execute(statement, list(chain.from_iterable(batch)))
    return rows


def _new_ids(cursor: Any, table: str, count: int) -> Iterable[int]:
    if connection.vendor == "postgresql":
        cursor.execute(
            "SELECT nextval((SELECT pg_get_serial_sequence(%s, 'id')::regclass)) "
            "FROM generate_series(1, %s)",
            [table, count],
        )
        return [pk for [pk] in cursor.fetchall()]
    # SQLite has no other writer until the transaction ends.
    cursor.execute("SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", [table])
    [first] = cursor.fetchone()
    return range(first, first + count)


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
    if connection.vendor == "sqlite":
        stored = cache(partial(field.get_db_prep_save, connection=connections[connection.alias]))
        return [value if type(value) in _PLAIN else stored(value) for value in values]
    return values
