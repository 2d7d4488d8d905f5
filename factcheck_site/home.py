"""The folder that holds an installation's state."""

import os
import secrets
from pathlib import Path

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


def secret_key(home: Path) -> str:
    """Return the installation's key, making it on first use."""
    path = home / "secret_key"
    with FileLock(home / "secret_key.lock"):
        if not path.exists() or not path.read_text():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
