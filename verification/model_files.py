"""Trained models live in Django's storage, which is all that workers on two machines share."""

import shutil
from pathlib import Path
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage

from ml.cards import starter_folder
from verification.models import ModelVersion


def store_folder(folder: Path) -> str:
    """Copy a model's folder into storage, and return its name there."""
    name = f"models/{uuid4().hex}"
    try:
        for path in filter(Path.is_file, folder.rglob("*")):
            with path.open("rb") as content:
                default_storage.save(f"{name}/{path.relative_to(folder).as_posix()}", File(content))
    except BaseException:
        delete_folder(name)
        raise
    return name


def delete_folder(name: str) -> None:
    if default_storage.exists(name):
        shutil.rmtree(default_storage.path(name))


def local_folder(version: ModelVersion) -> Path:
    if version.is_starter:
        return starter_folder(version.task)
    return Path(default_storage.path(version.storage_folder))
