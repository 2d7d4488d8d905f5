"""The folder that holds a machine's state, and the storage that machines may share."""

import os
import re
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path


def open_home() -> Path:
    home = Path(os.environ.get("FACTCHECK_HOME") or user_data_path("factcheck")).expanduser()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot create {home}: {error.strerror}. Set FACTCHECK_HOME to a writable folder."
        ) from error
    return home.resolve()


def secret_key(home: Path, *, change_to: str = "") -> str:
    """Return this machine's key, making it on first use."""
    path = home / "secret_key"
    with FileLock(home / "secret_key.lock"):
        if change_to or not path.exists() or not path.read_text():
            path.touch(mode=0o600)
            path.write_text(change_to or secrets.token_urlsafe(50))
        return path.read_text().strip()


def shared_cache(broker: str) -> dict[str, Any] | None:
    """Django's setting for a cache in the broker, if that is Redis. Nothing there is unpickled."""
    waits = {"socket_timeout": 0.25, "socket_connect_timeout": 0.25}
    cache = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": [broker],
        "OPTIONS": {"serializer": "django.core.signing.JSONSerializer", **waits},
    }
    return cache if broker.startswith(("redis://", "rediss://")) else None


def storage_at(place: str) -> dict[str, Any]:
    """Django's setting for a folder or `s3://BUCKET/PREFIX`; if empty, for `MEDIA_ROOT`."""
    scheme, bucket, prefix, *_ = urlsplit(place)
    if scheme == "s3" and re.fullmatch(r"[\w.-]+", bucket):
        # Without a limit, a file that is being read is held in memory whole.
        options = {"bucket_name": bucket, "location": prefix.strip("/"), "max_memory_size": 2**23}
        return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
    folder = Path(place).expanduser()
    if place and not folder.is_absolute():
        raise ImproperlyConfigured(
            "FACTCHECK_STORAGE must be the full path of a folder, or s3://BUCKET/PREFIX. "
            "Give S3's address and keys in the AWS_ variables."
        )
    return {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": folder if place else None},
    }
