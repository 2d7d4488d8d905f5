"""This machine's exported encoders. They derive from models, so any of them can be made again."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

MAX_BYTES = 4 * 10**9
LOCK_FILE = "exporting.lock"


def default_folder() -> Path:
    return user_cache_path("factcheck") / "int8"


def find_or_make(exports: Path, name: str, make: Callable[[Path], None]) -> Path:
    """The export called `name`. It appears whole or not at all, and two processes make it once."""
    folder, draft = exports / name, exports / "draft"
    if not folder.is_dir():
        exports.mkdir(parents=True, exist_ok=True)
        with FileLock(exports / LOCK_FILE):
            if not folder.is_dir():
                try:
                    shutil.rmtree(draft, ignore_errors=True)
                    make(draft)
                    draft.rename(folder)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
                _drop_least_used(exports)
    with suppress(OSError):  # The folder may be part of a read-only image.
        os.utime(folder)
    return folder


def discard(damaged: Path | None) -> None:
    """The next load makes it anew."""
    if damaged:
        shutil.rmtree(damaged, ignore_errors=True)


def _drop_least_used(exports: Path) -> None:
    folders = sorted(filter(Path.is_dir, exports.iterdir()), key=lambda it: -it.stat().st_mtime)
    used = 0
    for folder in folders:
        used += sum(file.stat().st_size for file in folder.rglob("*"))
        if used > MAX_BYTES and folder != folders[0]:
            shutil.rmtree(folder, ignore_errors=True)
