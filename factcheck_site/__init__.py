import os
from importlib import import_module
from typing import Any

import ml  # noqa: F401 - keeps the import paths of earlier releases working

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "factcheck_site.settings")


def __getattr__(name: str) -> Any:
    """`celery_app` is loaded on first use, since most commands queue nothing."""
    if name == "celery_app":
        return import_module("factcheck_site.celery").app
    raise AttributeError(name)
