"""Trained models live in Django's storage. Each machine keeps a copy of those that it uses."""

import shutil
from pathlib import Path, PurePosixPath

from django.conf import settings
from filelock import FileLock

from jobs.storage import is_shared, using_storage
from ml.cards import starter_folder
from verification.models import ModelVersion
from verification.registry import stored_folders

MODELS = "models"


def store_folder(folder: Path) -> str:
    """Copy a model's folder into storage, and return its name there."""
    with using_storage("store the model"):
        return stored_folders.store(MODELS, folder, filter(Path.is_file, folder.rglob("*")))


def delete_folder(name: str) -> None:
    with using_storage("delete the model's files"):
        stored_folders.delete(name)


def local_folder(version: ModelVersion) -> Path:
    """The version's files on this machine, copied from a shared storage when first needed."""
    _drop_copies_of_deleted_models()
    if version.is_starter:
        return starter_folder(version.task, version.variant)
    if not is_shared():
        return Path(settings.MEDIA_ROOT, version.storage_folder)
    folder = _copies() / PurePosixPath(version.storage_folder).name
    if not folder.exists():
        with using_storage(f"copy the model {version} to this machine"), _lock():
            if not folder.exists():
                _copy(version.storage_folder, folder)
    return folder


def _copy(name: str, folder: Path) -> None:
    draft = _emptied_draft()
    try:
        stored_folders.copy_out(name, draft)
        draft.rename(folder)
    finally:
        _emptied_draft()


def _drop_copies_of_deleted_models() -> None:
    copies = {f"{MODELS}/{copy.name}": copy for copy in _copies().glob("[!.]*")}
    kept = ModelVersion.objects.filter(storage_folder__in=copies)
    for name in copies.keys() - set(kept.values_list("storage_folder", flat=True)):
        with _lock():
            # In one step, so that a kill cannot leave half a model under its name.
            if copies[name].exists():
                copies[name].rename(_emptied_draft())
            _emptied_draft()


def _copies() -> Path:
    return Path(settings.FACTCHECK_HOME, "model-copies")


def _emptied_draft() -> Path:
    """Where a copy is while it is incomplete. Only the holder of the lock may use it."""
    shutil.rmtree(draft := _copies() / ".draft", ignore_errors=True)
    return draft


def _lock() -> FileLock:
    _copies().mkdir(exist_ok=True)
    return FileLock(_copies() / ".lock")
