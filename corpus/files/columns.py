"""Matching a table's columns to the fields of a format."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from corpus.files.problems import Problem, Row, quoted
from corpus.files.tables import Fields, Table, column_key
from jobs.errors import UserError


def known_keys(*formats: Fields, chosen: Mapping[str, str] | None = None) -> set[str]:
    keys = {key for fields in formats for names in fields.values() for key in names}
    return keys | {column_key(column) for column in (chosen or {}).values() if column}


def match_columns(
    columns: Iterable[str], fields: Fields, chosen: Mapping[str, str] | None = None
) -> dict[str, str]:
    """Each field's column. The user's choice comes first, and an empty one turns a field off."""
    chosen = chosen or {}
    by_key = {column_key(column): column for column in reversed(list(columns))}
    taken = {column_key(column) for column in chosen.values()}
    matched = {}
    for field, keys in fields.items():
        wanted = (
            [column_key(chosen[field])] if field in chosen else [k for k in keys if k not in taken]
        )
        if key := next((key for key in wanted if key and key in by_key), None):
            matched[field] = by_key[key]
    return matched


def check_columns(
    table: Table, fields: Fields, chosen: Mapping[str, str], required: Iterable[str]
) -> None:
    if unknown := [field for field in chosen if field not in fields]:
        raise UserError(f"There is no field {quoted(unknown[0])}. Choose from {', '.join(fields)}.")
    if not table.columns:  # No row could be parsed, and each will say why.
        return
    matched = match_columns(table.columns, fields, chosen)
    found = f"Its columns are {', '.join(map(quoted, table.columns[:30]))}."
    for field, column in chosen.items():
        if column and field not in matched:
            raise UserError(f"“{table.name}” has no column {quoted(column)}. {found}")
    for field in required:
        if field not in matched:
            raise UserError(
                f"“{table.name}” has no column for “{field}”. {found} "
                f"Name one “{field}” in the header, or say which one holds it."
            )


def rows_by_field(
    table: Table, fields: Fields, chosen: Mapping[str, str]
) -> Iterator[Row | Problem]:
    """The rows, with the fields' names for the columns'. JSON objects may differ in their keys."""
    match = cache(lambda columns: match_columns(columns, fields, chosen))
    for row in table.rows():
        if isinstance(row, Problem):
            yield row
        else:
            matched = match(tuple(row.values))
            yield Row(row.place, {field: row.values[column] for field, column in matched.items()})
