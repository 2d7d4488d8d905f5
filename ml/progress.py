from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Progress:
    """Where some long work stands. `done` and `total` count within `stage`; 0 total is unknown.

    `dev` is set once at the end of each epoch, and holds that epoch's dev figures.
    """

    stage: str
    done: int = 0
    total: int = 0
    epoch: int | None = None
    loss: float | None = None
    dev: dict[str, Any] | None = None
    message: str = ""


# A callback cancels the work by raising. Its exception reaches the caller unchanged.
OnProgress = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    """The callback for callers that show no progress."""
