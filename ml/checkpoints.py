"""Training state on disk, written so that a kill at any moment leaves the last one whole."""

import os
from pathlib import Path
from typing import Any

import torch


def save_checkpoint(file: Path, state: dict[str, Any]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(".partial")
    with partial.open("wb") as stream:
        torch.save(state, stream)
        stream.flush()
        os.fsync(stream.fileno())
    partial.replace(file)


def load_checkpoint(file: Path) -> dict[str, Any] | None:
    if not file.is_file():
        return None
    return dict(torch.load(file, map_location="cpu", weights_only=True))
