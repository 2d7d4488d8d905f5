"""Writing a backup while people and workers carry on."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo, is_zipfile

from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from factcheck_site.backups import tables
from factcheck_site.backups.archive import (
    MANIFEST,
    Manifest,
    file_member,
    stored_files,
    table_member,
)
from jobs.database import prepare_database, refuse_newer_database, schema_lock
from jobs.errors import UserError
from jobs.storage import copy_with_digest, lack_of_room, replacing, using_storage
from ml.progress import OnProgress, Progress
from verification.models import ModelVersion
from verification.registry.stored_folders import listing_of

ATTEMPTS = 5
BEGIN_SNAPSHOT = {
    # Django would begin with IMMEDIATE, and keep every writer waiting.
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


class _FileVanishedError(Exception):
    """It was deleted during the backup, and the rows of the snapshot may still name it."""


def back_up(path: Path, on_progress: OnProgress) -> tuple[Manifest, list[str]]:
    """Write the archive, and return its manifest and the models that the storage lacked.

    The database is not upgraded first, so a new release can back up what an older one left.
    """
    if path.exists() and not (path.is_file() and (is_zipfile(path) or not path.stat().st_size)):
        raise UserError(f"{path} exists, and is not a backup. Choose another name.")
    with schema_lock():
        is_empty = not MigrationLoader(connection).applied_migrations
    if is_empty:
        prepare_database()
    for _ in range(ATTEMPTS):
        try:
            with (
                replacing(path) as draft,
                ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive,
            ):
                return _write(archive, on_progress)
        except _FileVanishedError:
            on_progress(Progress("again", message="A file was deleted meanwhile; starting again"))
        except (OSError, UserError) as error:
            if cause := lack_of_room(error) or getattr(error, "strerror", None):
                raise UserError(f"Cannot write {path}: {cause}. Choose another place.") from error
            raise
    raise UserError("Stored files kept being deleted during the backup. Try again in a moment.")


def _write(archive: ZipFile, on_progress: OnProgress) -> tuple[Manifest, list[str]]:
    # A file is stored before its row is saved and deleted after it, so whatever the snapshot names
    # is in the storage just before the snapshot, or just after.
    with using_storage("list the stored files"):
        before = stored_files()
    with _snapshot():
        loader = MigrationLoader(connection)
        created_at = timezone.now().isoformat()
        refuse_newer_database(loader)
        with using_storage("back up the stored files"):
            files = _write_files(archive, [*dict.fromkeys(before + stored_files())], on_progress)

        migrations = _latest_applied(loader)
        found = tables.models_of(loader.project_state(list(migrations.items())))
        written = {}
        for done, (label, model) in enumerate(found.items()):
            on_progress(Progress("tables", done, len(found), message="Copying the database"))
            with archive.open(table_member(label), "w", force_zip64=True) as member:
                written[label] = tables.dump(model, member)
        trained = ModelVersion.objects.exclude(storage_folder="").values_list(
            "pk", "storage_folder"
        )
        lacking = [f"#{pk}" for pk, folder in trained if listing_of(folder) not in files]
    manifest = Manifest(version("factcheck"), created_at, migrations, written, files)
    archive.writestr(MANIFEST, manifest.to_json())
    return manifest, lacking


def _write_files(archive: ZipFile, names: list[str], on_progress: OnProgress) -> dict[str, str]:
    digests = {}
    for done, name in enumerate(names):
        on_progress(Progress("files", done, len(names), message="Copying the stored files"))
        try:
            stored = default_storage.open(name)
        except FileNotFoundError as error:
            raise _FileVanishedError from error
        # Not compressed: weights hardly shrink, and would take minutes over it.
        with stored, archive.open(ZipInfo(file_member(name)), "w", force_zip64=True) as member:
            digests[name] = copy_with_digest(stored, member)
    return digests


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every query inside sees the database as the first one did."""
    with connection.cursor() as cursor:
        cursor.execute(BEGIN_SNAPSHOT[connection.vendor])
    try:
        yield
    finally:
        connection.close()


def _latest_applied(loader: MigrationLoader) -> dict[str, str]:
    graph = loader.graph
    in_order = (key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf))
    return dict(key for key in dict.fromkeys(in_order) if key in loader.applied_migrations)
