"""A table's rows as JSON lines that mean the same on SQLite and on PostgreSQL.

Django's fixtures would not do: they round times to milliseconds, take JSON's null for SQL's, and
save row by row through today's models.
"""

import base64
import json
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice
from typing import IO, Any

from django.db import connection, models
from django.db.migrations.state import ProjectState
from django.db.models.functions import Cast

from factcheck_site.backups.archive import Table

BATCH_ROWS = 500

Model = type[models.Model]
Field = models.Field[Any, Any]


def models_of(state: ProjectState) -> dict[str, Model]:
    """Every model that has a table, those behind many-to-many fields too."""
    found = state.apps.get_models(include_auto_created=True)
    return {model._meta.label_lower: model for model in found if not model._meta.proxy}


def dump(model: Model, target: IO[bytes]) -> Table:
    fields = [field for field in model._meta.local_concrete_fields if not field.generated]
    selected = [
        Cast(field.name, models.TextField()) if _is_json(field) else field.attname
        for field in fields
    ]
    rows = model._base_manager.order_by().values_list(*selected).iterator(_batch_size(fields))
    count = 0
    for row in rows:
        target.write(_ENCODER.encode(row).encode() + b"\n")
        count += 1
    return Table([str(field.column) for field in fields], count, _last_id(model))


def load(model: Model, table: Table, lines: Iterable[bytes]) -> None:
    by_column = {field.column: field for field in model._meta.local_concrete_fields}
    fields = [by_column[column] for column in table.columns]
    quote = connection.ops.quote_name
    name = quote(model._meta.db_table)
    columns = f"{name} ({', '.join(map(quote, table.columns))})"
    rows = _decoded(fields, lines)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.execute(f"DELETE FROM {name}")  # A migration may have put rows there.
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {columns} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            insert = f"INSERT INTO {columns} VALUES ({', '.join(['%s'] * len(fields))})"
            while batch := list(islice(rows, _batch_size(fields))):
                cursor.executemany(insert, batch)
    if table.last_id:
        _set_last_id(model, table.last_id)


def _encoded(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date) else str(value)


_ENCODER = json.JSONEncoder(separators=(",", ":"), default=_encoded)


def _decoded(fields: list[Field], lines: Iterable[bytes]) -> Iterator[list[Any]]:
    plain = (models.CharField, models.TextField, models.IntegerField, models.ForeignKey)
    converted = [
        (place, field)
        for place, field in enumerate(fields)
        if not (isinstance(field, plain) or _is_json(field))
    ]
    for line in lines:
        row = json.loads(line)
        for place, field in converted:
            row[place] = field.get_db_prep_save(field.to_python(row[place]), connection)
        yield row


def _is_json(field: Field) -> bool:
    return isinstance(field, models.JSONField)


def _batch_size(fields: list[Field]) -> int:
    holds_files = any(isinstance(field, models.BinaryField) for field in fields)
    return 1 if holds_files else BATCH_ROWS


def _last_id(model: Model) -> int | None:
    if not (counted := model._meta.auto_field):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s)::regclass)",
                [model._meta.db_table, counted.column],
            )
        else:
            cursor.execute(
                "SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table]
            )
        given_out = cursor.fetchone()[0]
    # PostgreSQL's counter does not notice a row that came with an id of its own.
    highest = model._base_manager.aggregate(highest=models.Max("pk"))["highest"]
    return max(given_out or 0, highest or 0)


def _set_last_id(model: Model, last_id: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)",
                [table, model._meta.pk.column, last_id],
            )
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last_id])
