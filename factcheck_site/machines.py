"""What the machines of one installation must agree on, and finding out whether they do."""

import hashlib
import json
import logging
import os
import socket
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

from celery.signals import worker_ready
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.utils import timezone

from factcheck_site.home import secret_key
from factcheck_site.models import SigningKey
from jobs.errors import UserError
from jobs.models import Worker, worker_name
from jobs.storage import is_shared, storage_place, stored_under, using_storage

logger = logging.getLogger(__name__)

# Each worker leaves a mark here as it starts. Whoever finds the mark has the same storage.
MARKS = "workers"
KEEP_MARKS = timedelta(days=1)
OTHER_KEY = (
    "The secret key here is not the one that a web server last started with, so sign-ins do not "
    "carry over. Give every machine the same FACTCHECK_SECRET_KEY, or give none."
)


@transaction.atomic
def agree_on_secret_key() -> None:
    """Unless a key is given, the first web server's own becomes that of all the others."""
    shared, _ = SigningKey.objects.select_for_update().get_or_create(pk=1)
    if _differs_from(shared):
        logger.warning(OTHER_KEY)
    if not _given_key():
        shared.made = shared.made or settings.SECRET_KEY
        if shared.made != settings.SECRET_KEY:
            settings.SECRET_KEY = secret_key(settings.FACTCHECK_HOME, change_to=shared.made)
    shared.served_digest = _digest(settings.SECRET_KEY)
    shared.save()


def has_embedded_broker() -> bool:
    return str(settings.CELERY_BROKER_URL).endswith(str(settings.EMBEDDED_BROKER))


def settings_for_more_machines() -> list[str]:
    """The variables that have yet to be set before another machine can join."""
    is_local = {
        "DATABASE_URL": connection.vendor == "sqlite",
        "CELERY_BROKER_URL": has_embedded_broker(),
        "FACTCHECK_STORAGE": not is_shared(),
    }
    return [name for name, local in is_local.items() if local]


def disagreements() -> Iterator[str]:
    """Why this machine cannot work with the web servers and the workers that are running."""
    shared = SigningKey.objects.first()
    if shared and _differs_from(shared):
        yield OTHER_KEY
    yield from _worker_disagreements()


def warn_of_disagreements() -> None:
    try:
        for problem in _worker_disagreements():
            logger.error(problem)
    except UserError as error:
        logger.error("%s", error)


@worker_ready.connect
def leave_mark(**_: Any) -> None:
    """Runs before the worker's first heartbeat. Celery logs a failure here, and goes on."""
    with using_storage("write to the storage"):
        default_storage.delete(_mark_of(worker_name()))
        default_storage.save(_mark_of(worker_name()), ContentFile(json.dumps(_own_mark()).encode()))
        in_use = set(map(_mark_of, Worker.objects.values_list("name", flat=True)))
        for mark in set(stored_under(MARKS)) - in_use:
            with suppress(FileNotFoundError):  # Another worker is clearing up too.
                if default_storage.get_modified_time(mark) < timezone.now() - KEEP_MARKS:
                    default_storage.delete(mark)
    warn_of_disagreements()


def _worker_disagreements() -> Iterator[str]:
    for name in sorted(set(Worker.objects.alive().values_list("name", flat=True))):
        with using_storage("read the storage"):
            mark = _read_mark(name)
        if mark is None:
            yield (
                f"The worker {name} does not use this storage, {storage_place()}, so models and "
                "uploads cannot pass between you. Give every machine the same FACTCHECK_STORAGE."
            )
        elif mark["broker"] != _own_mark()["broker"]:
            yield (
                f"The worker {name} does not use this broker, since the embedded one serves only "
                "its own home. Give every machine the same CELERY_BROKER_URL."
            )


def _own_mark() -> dict[str, str]:
    # A server may go by another address on each machine, so servers are not told apart.
    embedded = f"{socket.gethostname()}:{settings.EMBEDDED_BROKER}"
    return {"broker": embedded if has_embedded_broker() else "server"}


def _read_mark(worker: str) -> dict[str, str] | None:
    try:
        with default_storage.open(_mark_of(worker)) as mark:
            return dict(json.load(mark))
    except (FileNotFoundError, ValueError):
        return None


def _mark_of(worker: str) -> str:
    return f"{MARKS}/{_digest(worker)}.json"


def _differs_from(shared: SigningKey) -> bool:
    key = _given_key() or shared.made or settings.SECRET_KEY
    return shared.served_digest not in ("", _digest(key))


def _given_key() -> str:
    return os.environ.get("FACTCHECK_SECRET_KEY", "")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
