"""The layout of a backup, which every later release must go on reading.

A zip of `tables/APP.MODEL.jsonl` with one JSON array for each row, `storage/NAME` for each stored
file, and `manifest.json`. Rows are in the schema of the migrations that the manifest names.
"""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from jobs.errors import UserError
from jobs.storage import copy_with_digest, stored_under
from verification.registry.dataset_files import DATASETS
from verification.registry.model_files import MODELS

FORMAT = 1
MANIFEST = "manifest.json"
STORAGE_FOLDERS = ("uploads", MODELS, DATASETS)

_STORED_NAME = re.compile(rf"({'|'.join(STORAGE_FOLDERS)})(/(?!\.\.?(/|$))[^/\\\0]+)+")
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: int
    # The highest id ever given out, so that a deleted row's id is not given out again.
    last_id: int | None


@dataclass(frozen=True)
class Manifest:
    release: str
    created_at: str
    # Each app's latest migration.
    migrations: dict[str, str]
    tables: dict[str, Table]
    # Each stored file's SHA-256.
    files: dict[str, str]

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1)

    def __str__(self) -> str:
        rows = sum(table.rows for table in self.tables.values())
        return f"{rows:,} rows and {len(self.files):,} files"


def table_member(label: str) -> str:
    return f"tables/{label}.jsonl"


def file_member(name: str) -> str:
    return f"storage/{name}"


def stored_files() -> list[str]:
    return [name for folder in STORAGE_FOLDERS for name in stored_under(folder)]


@contextmanager
def open_checked(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Read a backup to its end before anything is done with it."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        try:
            archive = ZipFile(file)
            manifest = _read_manifest(archive, path)
            _check_members(archive, manifest)
        except (*_DAMAGE, KeyError, TypeError, AttributeError) as error:
            raise UserError(
                f"{path} is damaged, cut short, or not a backup ({error}). Nothing was changed. "
                "Copy it again, or use another backup."
            ) from error
        yield archive, manifest


def newer_backup(path: Path, release: str) -> UserError:
    return UserError(
        f"{path} was made by a newer Factcheck ({release}). Nothing was changed. "
        "Upgrade, and restore it then."
    )


def _read_manifest(archive: ZipFile, path: Path) -> Manifest:
    found = json.loads(archive.read(MANIFEST))
    if found["format"] > FORMAT:
        raise newer_backup(path, found.get("release", "unknown release"))
    return Manifest(
        found["release"],
        found["created_at"],
        {app: str(name) for app, name in found["migrations"].items()},
        {label: Table(**table) for label, table in found["tables"].items()},
        found["files"],
    )


def _check_members(archive: ZipFile, manifest: Manifest) -> None:
    for label, table in manifest.tables.items():
        with archive.open(table_member(label)) as rows:  # Reading it checks its CRC.
            if sum(1 for _ in rows) != table.rows:
                raise ValueError(f"rows of {label} are missing")
    for name, digest in manifest.files.items():
        if not _STORED_NAME.fullmatch(name):
            raise ValueError(f"{name!r} is no name for a stored file")
        with archive.open(file_member(name)) as content:
            if copy_with_digest(content) != digest:
                raise ValueError(f"{name} does not match its digest")
