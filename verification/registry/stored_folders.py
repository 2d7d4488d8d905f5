"""Folders in Django's storage that never change, and copies of them that are known to be right.

`KIND/DIGEST/` holds the files, and `KIND/DIGEST.json` lists each with its SHA-256. `DIGEST` is that
of the list, so the name in the database vouches for every byte.
"""

import hashlib
import json
import re
from collections.abc import Container, Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path, PurePosixPath
from uuid import uuid4

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from jobs.errors import UserError
from jobs.storage import copy_with_digest, delete_stored, replacing, stored_under

FORMAT = 1
DIGEST = re.compile("[0-9a-f]{64}")
# Until then, another worker may still be writing the folder.
ABANDONED_AFTER = timedelta(days=1)


def store(kind: str, folder: Path, files: Iterable[Path]) -> str:
    """Copy these files of a folder into storage, and return the folder's name there."""
    digests = {}
    for file in files:
        with file.open("rb") as content:
            digests[file.relative_to(folder).as_posix()] = copy_with_digest(content)
    # The id keeps equal folders apart, so that deleting one leaves the other.
    listing = json.dumps({"format": FORMAT, "id": uuid4().hex, "files": digests}).encode()
    name = f"{kind}/{hashlib.sha256(listing).hexdigest()}"
    try:
        for path in digests:
            with (folder / path).open("rb") as content:
                default_storage.save(f"{name}/{path}", File(content))
        default_storage.save(listing_of(name), ContentFile(listing))
    except BaseException:
        with suppress(Exception):  # The first fault is the one to report.
            delete(name)
        raise
    return name


def listing_of(name: str) -> str:
    """The name of a folder's list of files. Only a complete folder has one."""
    return f"{name}.json"


def delete(name: str) -> None:
    for file in (listing_of(name), *stored_under(name)):
        delete_stored(file)


def delete_abandoned(kind: str, in_use: Container[str]) -> None:
    """Delete what a process left when it was killed while storing or deleting a folder.

    A complete folder stays even if no row names it: this may not be the database that stored it.
    """
    try:
        folders, files = default_storage.listdir(kind)
    except FileNotFoundError:
        return
    long_ago = timezone.now() - ABANDONED_AFTER
    for folder in folders:
        name = f"{kind}/{folder}"
        if listing_of(folder) in files or name in in_use or not DIGEST.fullmatch(folder):
            continue
        with suppress(FileNotFoundError):  # Another process is deleting it.
            times = list(map(default_storage.get_modified_time, stored_under(name)))
            if times and max(times) < long_ago:
                delete(name)


def copy_out(name: str, folder: Path) -> None:
    """Copy a stored folder's files into `folder`. Each appears whole and checked, or not at all."""
    with default_storage.open(listing_of(name)) as stored:
        listing = stored.read()
    _check(listing_of(name), hashlib.sha256(listing).hexdigest(), PurePosixPath(name).name)
    for path, digest in json.loads(listing)["files"].items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with (
            replacing(folder / path) as draft,
            draft.open("wb") as copy,
            default_storage.open(f"{name}/{path}") as stored,
        ):
            _check(f"{name}/{path}", copy_with_digest(stored, copy), digest)


def _check(name: str, found: str, expected: str) -> None:
    if found != expected:
        raise UserError(
            f"{name} in the storage does not match its digest, so it was not used. "
            "Put that file back from a backup, or train or fetch it again."
        )
