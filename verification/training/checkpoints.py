"""The folder in which a run works. It is on one machine, so on another the run starts over."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from jobs.errors import UserError
from jobs.storage import lack_of_room
from verification.models import TrainingRun

# What the database and the logs need in order to go on, if they share the disk.
SPARE_BYTES = 100 * 10**6


def work_folder(run: TrainingRun) -> Path:
    # With the time, since after a restore a number can come to mean another run.
    return _all_folders() / f"run-{run.pk}-{run.created_at.timestamp():.6f}"


def drop_needless_checkpoints() -> None:
    """Remove those of finished and deleted runs, whichever machine finished or deleted them."""
    # Listed first, so that a run which begins meanwhile is in both sets or in neither.
    folders = set(_all_folders().glob("run-*"))
    unfinished = TrainingRun.objects.filter(version=None).only("created_at")
    for folder in folders - set(map(work_folder, unfinished)):
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def minding_the_disk(run: TrainingRun) -> Iterator[None]:
    """If the disk fills up, give space back, so that the failure can be recorded and read."""
    try:
        yield
    except Exception as error:
        if not (cause := lack_of_room(error)):
            raise
        _give_space_back(work_folder(run))
        if isinstance(error, UserError):
            raise
        raise UserError(
            f"The disk is full ({cause}), so the run stopped. The active model is unchanged. "
            f"Free some space in {settings.FACTCHECK_HOME}, and resume the run."
        ) from error


def _give_space_back(work: Path) -> None:
    for partial in list(work.rglob("*.partial")):
        partial.unlink()
    for model in list(work.rglob("model")):
        shutil.rmtree(model, ignore_errors=True)
    if work.exists() and shutil.disk_usage(work).free < SPARE_BYTES:
        shutil.rmtree(work, ignore_errors=True)


def _all_folders() -> Path:
    return Path(settings.FACTCHECK_HOME, "checkpoints")
