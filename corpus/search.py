"""Finding text in sentences and titles by the database's own trigram index.

The index only narrows a search to a few rows, and the ordinary lookup still decides. So a text that
is too short or too common for it, or a database that has none, gives the same rows by a scan.
"""

import logging
import re
from collections.abc import Sequence
from typing import Any, TypeVar

from django.db import DatabaseError, connection, transaction
from django.db.models import Case, Model, Q, QuerySet, When

from corpus.models import Article, Paper, Sentence

logger = logging.getLogger(__name__)

M = TypeVar("M", bound=Model)

# By the last two steps of a path.
INDEXED: dict[str, type[Model]] = {
    "sentence__text": Sentence,
    "article__title": Article,
    "paper__title": Paper,
}
# With more matches than this, a scan that stops at a page's worth is the quicker.
MOST_NARROWED = 1_000


def containing(rows: QuerySet[M], text: str, paths: Sequence[str]) -> QuerySet[M]:
    """The rows that have `text`, in any case, at one of `paths`, such as `sentence__text`."""
    # SQLite's LIKE folds the case of ASCII letters only.
    lookup, value = ("icontains", text) if text.isascii() else ("iregex", re.escape(text))
    has_it = Q(*((f"{path}__{lookup}", value) for path in paths), _connector=Q.OR)
    candidates = _candidates(rows.model._default_manager.order_by(), text, paths)
    if candidates is not None:
        return rows.filter(has_it, pk__in=candidates)
    # PostgreSQL takes any LIKE for rare, and would join whole tables. Behind a CASE it expects many
    # matches, and so reads in order until the page is full.
    return rows.filter(Case(When(has_it, then=True), default=False))


def _candidates(rows: QuerySet[Any], text: str, paths: Sequence[str]) -> set[int] | None:
    found: set[int] = set()
    for path in paths:
        owners = _matching("__".join(path.split("__")[-2:]), text)
        if owners is None or len(owners) > MOST_NARROWED:
            return None
        owned = rows.filter(**{f"{path.rpartition('__')[0]}__in": owners})
        found.update(owned.values_list("pk", flat=True)[: 5 * MOST_NARROWED + 1])
        if len(found) > 5 * MOST_NARROWED:
            return None
    return found


def _matching(key: str, text: str) -> list[int] | None:
    """Ids of the indexed rows that may hold the text. None if the index cannot tell."""
    if len(text) < 3 or not _has_trigrams():
        return None
    if connection.vendor == "postgresql":
        pattern = {f"{key.partition('__')[2]}__iregex": re.escape(text)}
        rows = INDEXED[key]._default_manager.filter(**pattern).order_by()
        return list(rows.values_list("pk", flat=True)[: MOST_NARROWED + 1])
    trigrams = (text[start : start + 3].replace('"', '""') for start in range(len(text) - 2))
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT rowid FROM search_{key} WHERE search_{key} MATCH %s LIMIT %s",
            [" ".join(f'"{each}"' for each in dict.fromkeys(trigrams)), MOST_NARROWED + 1],
        )
        return [pk for [pk] in cursor.fetchall()]


def ensure_indexes(**_: Any) -> None:
    """Run after each migration and restore, since SQLite drops triggers when it remakes a table."""
    if not _has_trigrams() or Sentence._meta.db_table not in connection.introspection.table_names():
        return
    make = _on_postgresql if connection.vendor == "postgresql" else _on_sqlite
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            for key, model in INDEXED.items():
                make(cursor, f"search_{key}", model._meta.db_table, key.partition("__")[2])
    except DatabaseError as error:
        if connection.vendor != "postgresql":
            raise
        logger.warning("Searches will read every sentence, for lack of pg_trgm: %s", error)


def _on_postgresql(cursor: Any, name: str, table: str, column: str) -> None:
    cursor.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
    cursor.execute(
        f"CREATE INDEX IF NOT EXISTS {name} ON {table} USING gin ({column} gin_trgm_ops)"
    )


def _on_sqlite(cursor: Any, name: str, table: str, column: str) -> None:
    cursor.execute("SELECT 1 FROM sqlite_master WHERE name = %s", [f"{name}_insert"])
    if cursor.fetchone():
        return
    add = f"INSERT INTO {name} (rowid, {column}) VALUES (new.id, new.{column});"
    drop = f"INSERT INTO {name} ({name}, rowid, {column}) VALUES ('delete', old.id, old.{column});"
    for statement in (
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {name} USING fts5 ({column}, content={table}, "
        "content_rowid=id, tokenize=trigram, detail=none, columnsize=0)",
        f"INSERT INTO {name} ({name}) VALUES ('rebuild')",
        f"CREATE TRIGGER {name}_insert AFTER INSERT ON {table} BEGIN {add} END",
        f"CREATE TRIGGER {name}_delete AFTER DELETE ON {table} BEGIN {drop} END",
        f"CREATE TRIGGER {name}_update AFTER UPDATE OF {column} ON {table} BEGIN {drop} {add} END",
    ):
        cursor.execute(statement)


def _has_trigrams() -> bool:
    return connection.vendor != "sqlite" or connection.get_database_version() >= (3, 34)
