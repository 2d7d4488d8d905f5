"""Creating and upgrading the tables, which any command on any machine may be the first to do."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState
from django.utils import timezone
from filelock import FileLock

from jobs.errors import UserError
from jobs.storage import replacing

logger = logging.getLogger(__name__)

COPIES_KEPT = 3
# Any number will do, so long as every release takes the same one.
ADVISORY_LOCK = 0x46616374


def prepare_database() -> None:
    """Create or upgrade the tables, if they need it."""
    with schema_lock():
        executor = MigrationExecutor(connection)
        loader = executor.loader
        refuse_newer_database(loader)
        if executor.migration_plan(loader.graph.leaf_nodes()):
            if not loader.applied_migrations:
                create_tables(loader.graph.leaf_nodes())
            elif connection.vendor == "sqlite":
                _copy_sqlite()
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def create_tables(targets: Sequence[tuple[str, str]]) -> ProjectState:
    """In an empty database, make the tables as these migrations leave them, and return their state.

    Replaying each step takes many times as long, and there are no rows for any to change.
    """
    executor = MigrationExecutor(connection)
    state = executor.loader.project_state(list(targets))
    executor.recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in state.apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        for migration, _ in executor.migration_plan(list(targets)):
            executor.record_migration(migration)
    return state


@contextmanager
def schema_lock() -> Iterator[None]:
    """Held by one process at a time, among all that use the database."""
    if connection.vendor == "sqlite":
        with FileLock(settings.FACTCHECK_HOME / "migrate.lock"):
            yield
        return
    # A connection of its own, whose end frees the lock whatever state the other is left in.
    with closing(connection.copy()) as holder, holder.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        yield


def refuse_newer_database(loader: MigrationLoader) -> None:
    ours = [key for key in loader.applied_migrations if key[0] in loader.migrated_apps]
    if unknown := unknown_migrations(ours, loader):
        raise UserError(
            f"The database was upgraded by a newer Factcheck ({unknown}). "
            "Install that release on this machine too, or restore a backup from before it."
        )


def unknown_migrations(keys: Iterable[tuple[str, str]], loader: MigrationLoader) -> str:
    """The names of those that this release lacks."""
    on_disk = loader.disk_migrations
    known = {*on_disk, *(key for each in on_disk.values() for key in each.replaces)}
    return ", ".join(".".join(key) for key in keys if key not in known)


def _copy_sqlite() -> None:
    folder = Path(settings.FACTCHECK_HOME, "before-upgrade")
    # Named for the state that it holds, so that an upgrade which keeps failing makes one copy.
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM django_migrations")
        state = f"schema-{cursor.fetchone()[0]}.sqlite3"
    copy = folder / f"{timezone.now():%Y%m%d-%H%M%S}-{state}"
    try:
        folder.mkdir(exist_ok=True)
        with replacing(copy) as draft, closing(sqlite3.connect(draft)) as target:
            connection.connection.backup(target)
    except (OSError, sqlite3.Error) as error:
        raise UserError(
            f"The database needs an upgrade, but cannot be copied to {folder} first: {error}. "
            "Nothing was changed. Free some space, and try again."
        ) from error
    for same_state in set(folder.glob(f"*-{state}")) - {copy}:
        same_state.unlink()
    for old in sorted(folder.glob("*.sqlite3"))[:-COPIES_KEPT]:
        old.unlink()
    logger.warning("Upgrading the database. A copy from before is at %s", copy)
