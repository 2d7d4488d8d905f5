"""Whether `serve` is running. The sign is a shared lock, which even a killed server gives up."""

import fcntl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO

from django.conf import settings
from django.db import connection

from jobs.database import ADVISORY_LOCK

SERVING_LOCK = ADVISORY_LOCK + 1


@contextmanager
def serving() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with _lock_file() as file:
            fcntl.flock(file, fcntl.LOCK_SH)
            yield
        return
    # Other machines see this one. It is lost if the database restarts.
    with closing(connection.copy()) as holder:
        with holder.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock_shared(%s)", [SERVING_LOCK])
        yield


def is_served() -> bool:
    if connection.vendor == "sqlite":
        with _lock_file() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [SERVING_LOCK])
        return not cursor.fetchone()[0]


def _lock_file() -> IO[bytes]:
    return (settings.FACTCHECK_HOME / "serve.lock").open("a+b")
