"""Django's storage, which is all the files that two machines share, and writing files safely."""

import errno
import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files.storage import default_storage

from jobs.errors import UserError

CHUNK_BYTES = 2**20
NO_ROOM = [
    *map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)),
    "database or disk is full",  # SQLite.
]


def is_shared() -> bool:
    """Whether other machines may be using the storage, which they cannot inside this one's home."""
    return bool(settings.SHARED_STORAGE)


def storage_place() -> str:
    return str(settings.SHARED_STORAGE or settings.MEDIA_ROOT)


@contextmanager
def using_storage(purpose: str) -> Iterator[None]:
    """Turn a fault of a disk or of the storage service into "Cannot <purpose>", with a remedy."""
    try:
        yield
    except Exception as error:
        # By name, because importing boto3 would slow the start of every command.
        is_from_s3 = type(error).__module__.startswith(("boto", "s3transfer"))
        if not (is_from_s3 or isinstance(error, OSError)):
            raise
        if cause := lack_of_room(error):
            raise UserError(
                f"Cannot {purpose}, because a disk is full ({cause}). Free some space in "
                f"{settings.FACTCHECK_HOME} or {storage_place()}, and try again."
            ) from error
        raise UserError(
            f"Cannot {purpose}: {error}. Check that the storage, {storage_place()}, can be "
            "reached and that FACTCHECK_STORAGE is the same on every machine."
        ) from error


def lack_of_room(error: BaseException | None) -> str | None:
    """The system's words, if a full disk is behind this error. Libraries pass on only those."""
    if error is None:
        return None
    said = next((words for words in NO_ROOM if words in str(error)), None)
    return said or lack_of_room(error.__cause__ or error.__context__)


def stored_under(folder: str) -> Iterator[str]:
    """The name of every file below a folder of the storage."""
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (f"{folder}/{file}" for file in sorted(files))
    for inner in sorted(folders):
        yield from stored_under(f"{folder}/{inner}")


def delete_stored(name: str) -> None:
    """Delete a file, and the folders that this leaves empty if the storage has folders."""
    default_storage.delete(name)
    with suppress(NotImplementedError, OSError):
        # The top folder stays, since another process may be about to write in it.
        for folder in Path(name).parents[:-2]:
            Path(default_storage.path(folder.as_posix())).rmdir()


def typed_path(path: str | Path) -> Path:
    """With `~` as the home folder. `Path.expanduser` raises for a file such as `~draft.html`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def copy_with_digest(source: IO[bytes], target: IO[bytes] | None = None) -> str:
    """Read to the end in flat memory, and return the SHA-256."""
    digest = hashlib.sha256()
    while chunk := source.read(CHUNK_BYTES):
        digest.update(chunk)
        if target:
            target.write(chunk)
    return digest.hexdigest()


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """A draft that only its owner may read, and that takes the file's place once it is whole."""
    handle, name = tempfile.mkstemp(".partial", f".{file.name}.", file.parent)
    draft = Path(name)
    try:
        yield draft
        os.fsync(handle)
        draft.replace(file)
    finally:
        os.close(handle)
        draft.unlink(missing_ok=True)
