"""Keeping what was read on disk until all of it has been checked."""

import pickle
import sqlite3
import weakref
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from jobs.errors import UserError

T = TypeVar("T")


class Shelf(Generic[T]):
    """Values in the order in which they first came, in a temporary file that no one else can open.

    It gives out copies, so a changed value must be put back.
    """

    def __init__(self, values: Iterable[T] = ()) -> None:
        # With no name, SQLite makes a file only once its cache is full, and unlinks it at once.
        self._file = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._file.close)
        self._file.execute("PRAGMA journal_mode=OFF")
        self._file.execute("CREATE TABLE shelf (key BLOB UNIQUE, value BLOB)")
        for value in values:
            self.put(value)

    def put(self, value: T, key: str | None = None) -> None:
        """One with a key takes the place of the one that had it."""
        try:
            self._file.execute(
                "INSERT INTO shelf VALUES (?, ?) "
                "ON CONFLICT (key) DO UPDATE SET value = excluded.value",
                (_stored(key), pickle.dumps(value)),
            )
        except sqlite3.OperationalError as error:
            raise UserError(
                f"The file cannot be kept while it is checked ({error}). "
                "Make room in the folder for temporary files, or name another in TMPDIR."
            ) from error

    def get(self, key: str) -> T | None:
        return next(self._values("WHERE key = ?", _stored(key)), None)

    def __iter__(self) -> Iterator[T]:
        return self._values("ORDER BY rowid")

    def __len__(self) -> int:
        return int(self._file.execute("SELECT max(rowid) FROM shelf").fetchone()[0] or 0)

    def _values(self, clause: str, *parameters: bytes | None) -> Iterator[T]:
        for [value] in self._file.execute(f"SELECT value FROM shelf {clause}", parameters):
            yield pickle.loads(value)


def _stored(key: str | None) -> bytes | None:
    return None if key is None else key.encode(errors="surrogatepass")
