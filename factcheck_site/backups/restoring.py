"""Putting a backup in the place of all that an installation holds, or else changing nothing."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from django.apps import apps
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import QuerySet

from corpus.models import Project
from corpus.search import ensure_indexes
from factcheck_site.backups import tables
from factcheck_site.backups.archive import (
    Manifest,
    file_member,
    newer_backup,
    open_checked,
    stored_files,
    table_member,
)
from factcheck_site.serving import is_served
from jobs.database import create_tables, prepare_database, schema_lock, unknown_migrations
from jobs.errors import UserError
from jobs.models import Worker
from jobs.storage import copy_with_digest, delete_stored, using_storage
from ml.progress import OnProgress, Progress
from verification.models import ModelVersion


def restore(path: Path, on_progress: OnProgress, *, replace: bool = False) -> Manifest:
    on_progress(Progress("check", message=f"Checking {path}"))
    with open_checked(path) as (archive, manifest), schema_lock():
        if unknown_migrations(manifest.migrations.items(), MigrationLoader(None)):
            raise newer_backup(path, manifest.release)
        _refuse_if_in_use(replace)
        # Files first. No name is ever used for other content, so the present rows lose nothing.
        with _files_added(archive, manifest, on_progress):
            _replace_tables(archive, manifest, on_progress)
    prepare_database()
    if replace:
        with using_storage("delete the files that the restored data does not use"):
            for name in set(stored_files()) - set(manifest.files):
                delete_stored(name)
    return manifest


def _refuse_if_in_use(replace: bool) -> None:
    if _has_rows(Worker.objects.alive()):
        raise UserError(
            "Workers are using this database. Stop `factcheck serve` and every worker, and try "
            "again. One that was killed counts as running for up to a minute."
        )
    if is_served():
        raise UserError(
            "A web server is using this database. Stop `factcheck serve` on every machine, and "
            "try again."
        )
    held = (
        User.objects.all(),
        Project.objects.all(),
        ModelVersion.objects.filter(is_starter=False),
    )
    if not replace and any(map(_has_rows, held)):
        raise UserError(
            f"The database {connection.settings_dict['NAME']} already holds data. Restore into an "
            "empty one, or add --replace to delete all of its data, models and uploads."
        )


def _has_rows(rows: QuerySet[Any]) -> bool:
    return rows.model._meta.db_table in connection.introspection.table_names() and rows.exists()


@contextmanager
def _files_added(archive: ZipFile, manifest: Manifest, on_progress: OnProgress) -> Iterator[None]:
    added = []
    try:
        with using_storage("restore the stored files"):
            for done, (name, digest) in enumerate(manifest.files.items()):
                on_progress(Progress("files", done, len(manifest.files), message="Restoring files"))
                if not default_storage.exists(name):
                    added.append(name)
                elif _digest_of(name) == digest:
                    continue
                default_storage.delete(name)
                with archive.open(file_member(name)) as content:
                    default_storage.save(name, File(content))
        yield
    except BaseException:
        with suppress(Exception):  # The first fault is the one to report.
            for name in added:
                delete_stored(name)
        raise


def _digest_of(name: str) -> str:
    with default_storage.open(name) as stored:
        return copy_with_digest(stored)


def _replace_tables(archive: ZipFile, manifest: Manifest, on_progress: OnProgress) -> None:
    """In one transaction, make the tables as they were at the backup, and fill them."""
    step = "making the tables"
    try:
        # SQLite changes its schema only with these checks off, and they are made at the end.
        with connection.constraint_checks_disabled(), transaction.atomic():
            _drop_tables()
            state = create_tables(list(manifest.migrations.items()))
            if connection.vendor == "postgresql":
                # Adding a foreign key made it immediate for the rest of this transaction.
                with connection.cursor() as cursor:
                    cursor.execute("SET CONSTRAINTS ALL DEFERRED")
            found = tables.models_of(state)
            for done, (label, table) in enumerate(manifest.tables.items()):
                on_progress(Progress("tables", done, len(found), message="Restoring the database"))
                step = f"filling {label}"
                if label != Worker._meta.label_lower:  # None of those is running now.
                    with archive.open(table_member(label)) as lines:
                        tables.load(found[label], table, lines)
            step = "checking the references"
            connection.check_constraints()
            step = "indexing the text"
            ensure_indexes()
    except (DatabaseError, LookupError, TypeError, ValueError, ValidationError) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        raise UserError(
            f"The restore failed while {step}: {cause}. Nothing was changed. "
            "Mend that here or where the backup was made, and try again."
        ) from error


def _drop_tables() -> None:
    """Ours, also those of an app that only a later release has. Others may share the database."""
    migrated = {app for app, _ in MigrationLoader(connection).applied_migrations}
    prefixes = tuple(f"{label}_" for label in {"django", *apps.app_configs, *migrated})
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            if table.startswith(prefixes):
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
