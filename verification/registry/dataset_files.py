"""A public data set is fetched on one machine, and reaches the others through Django's storage."""

from pathlib import Path

from django.conf import settings
from django.db import transaction

from jobs.errors import UserError
from jobs.storage import using_storage
from ml import datasets
from ml.progress import OnProgress
from verification.models import StoredDataset
from verification.registry import stored_folders

DATASETS = "datasets"


def fetch_public_data(name: str, source: Path | None, on_progress: OnProgress) -> Path:
    if settings.OFFLINE and not source:
        raise UserError(f"Downloads are off. Run `factcheck fetch_dataset {name} --from FOLDER`.")
    folder = datasets.fetch(name, settings.DATASETS_DIR, source, on_progress=on_progress)
    files = [folder / file.path for file in datasets.DATASETS[name].files]
    with using_storage("store the data set"):
        stored_as = stored_folders.store(DATASETS, folder, files)
        with transaction.atomic():
            stored, _ = StoredDataset.objects.select_for_update().get_or_create(name=name)
            earlier, stored.storage_folder = stored.storage_folder, stored_as
            stored.save()
        _stamp(name).write_text(stored_as)
        if earlier:
            stored_folders.delete(earlier)
    return folder


def is_fetched(name: str) -> bool:
    is_here = datasets.is_present(name, settings.DATASETS_DIR)
    return is_here or StoredDataset.objects.filter(name=name).exists()


def data_folder() -> Path:
    """This machine's folder of data sets, brought up to date with what any machine has fetched."""
    for stored in StoredDataset.objects.all():
        stamp = _stamp(stored.name)
        if not (stamp.exists() and stamp.read_text() == stored.storage_folder):
            with using_storage(f"copy the data set {stored} to this machine"):
                stored_folders.copy_out(stored.storage_folder, stamp.parent)
                stamp.write_text(stored.storage_folder)
    return Path(settings.DATASETS_DIR)


def _stamp(name: str) -> Path:
    return Path(settings.DATASETS_DIR, name, ".stored-as")
