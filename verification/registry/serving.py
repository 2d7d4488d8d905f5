"""Loaded models, kept warm. The only door from the Django apps to torch, besides training."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings

from jobs.errors import UserError
from ml.cards import read_card
from ml.progress import OnProgress, ignore_progress

if TYPE_CHECKING:
    from ml.loading import LoadedModel

KEPT_WARM = 8

_warm: OrderedDict[Path, "LoadedModel"] = OrderedDict()


def load(
    task: str, folder: Path, on_progress: OnProgress = ignore_progress, *, cached: bool = True
) -> "LoadedModel":
    if (found := read_card(folder).task) != task:
        raise UserError(f"The model in {folder} is for {found}, not {task}. Choose another.")
    # Imported here because the web process imports this module, and must stay free of torch.
    from ml.loading import load_model

    return load_model(
        folder,
        device=settings.DEVICE,
        encoders=settings.ENCODERS_DIR,
        on_progress=on_progress,
        exports=settings.INT8_DIR if settings.INT8 else None,
        cache=settings.PREDICTION_CACHE if cached else None,
    )


def warm(task: str, folder: Path, on_progress: OnProgress = ignore_progress) -> "LoadedModel":
    if folder not in _warm:
        if len(_warm) == KEPT_WARM:
            _warm.popitem(last=False)
        _warm[folder] = load(task, folder, on_progress)
    _warm.move_to_end(folder)
    return _warm[folder]


@contextmanager
def borrowing() -> Iterator[None]:
    """Unload afterwards the models that were not warm before, such as one that is only on trial."""
    before = set(_warm)
    try:
        yield
    finally:
        for folder in _warm.keys() - before:
            del _warm[folder]
