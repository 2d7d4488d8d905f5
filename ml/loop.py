"""The training loop that the models share: batches, progress, the best epoch, resuming."""

import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn

from ml.batching import shuffled_batches
from ml.checkpoints import load_checkpoint, save_checkpoint
from ml.devices import mixed_precision
from ml.evaluation import HEADLINES, higher_is_better
from ml.network import trained_weights
from ml.optimizing import Optimizing
from ml.progress import Progress
from ml.recipes import Recipe
from ml.runtime import Runtime

Item = TypeVar("Item")

CHECKPOINT_SECONDS = 120


@dataclass(frozen=True)
class Stage(Generic[Item]):
    name: str
    epochs: int
    # The items of one epoch. They may be drawn anew each time, but their number must not change.
    items: Callable[[random.Random], Sequence[Item]]
    length: Callable[[Item], int]
    loss: Callable[[Sequence[Item]], Tensor]
    # Dev figures, by which an epoch is chosen. Without them the last epoch is kept.
    measure: Callable[[], dict[str, Any]] | None = None


@dataclass
class _Standing:
    step: int = 0
    epoch_loss: float = 0.0
    best_merit: float = -math.inf
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    epochs_since_best: int = 0
    recent_weights: list[dict[str, Tensor]] = field(default_factory=list)
    last_epoch: dict[str, Any] = field(default_factory=dict)


class Loop(Generic[Item]):
    """Trains a network through one stage, from that stage's checkpoint if there is one."""

    def __init__(
        self,
        network: nn.Module,
        recipe: Recipe,
        runtime: Runtime,
        stage: Stage[Item],
        checkpoints: Path,
    ) -> None:
        self.network = network
        self.stage = stage
        self.recipe = recipe
        self.runtime = runtime
        self.file = checkpoints / f"{stage.name}.pt"
        self.steps_per_epoch = len(self._batches(1))
        self.total = self.steps_per_epoch * stage.epochs
        self.optimizing = Optimizing(network, recipe, runtime.device, self.total)
        self.standing = _Standing()
        self.saved_at = time.monotonic()

    def run(self) -> None:
        self._resume()
        while self.standing.step < self.total and not self._has_stalled:
            finished, position = divmod(self.standing.step, self.steps_per_epoch)
            self._train_epoch(finished + 1, position)
        if len(self.standing.recent_weights) > 1:
            self._try_average()
        self.network.load_state_dict(self.standing.best_weights, strict=False)
        self.network.eval()
        # Twice the network's size, which a stage that refers to its loop would keep on the device.
        self.optimizing.optimizer.state.clear()

    @property
    def share_done(self) -> float:
        return self.standing.step / self.total

    @property
    def _has_stalled(self) -> bool:
        is_out_of_patience = 0 < self.recipe.patience <= self.standing.epochs_since_best
        return is_out_of_patience or self.optimizing.exhausted

    def _batches(self, epoch: int) -> list[list[Item]]:
        draw = random.Random(f"{self.recipe.seed} {epoch}")
        items = self.stage.items(draw)
        return shuffled_batches(items, self.stage.length, self.recipe.batch_size, draw)

    def _train_epoch(self, epoch: int, position: int) -> None:
        self.network.train()
        for done, batch in enumerate(self._batches(epoch)[position:], position + 1):
            self.standing.epoch_loss += self._step(batch)
            self.standing.step += 1
            if done < self.steps_per_epoch:
                if time.monotonic() - self.saved_at > CHECKPOINT_SECONDS:
                    self._save()
                self._report(epoch=epoch, loss=self.standing.epoch_loss / done)
        loss = self.standing.epoch_loss / self.steps_per_epoch
        self.standing.epoch_loss = 0.0
        self.standing.last_epoch = {"epoch": epoch, "loss": loss, "dev": self._judge(epoch)}
        self._save()
        self._report_epoch()

    def _step(self, batch: Sequence[Item]) -> float:
        # Seeding each step makes a resumed run the same as one that was never stopped.
        torch.manual_seed(self.recipe.seed * 1_000_003 + self.standing.step)
        with mixed_precision(self.runtime.device):
            loss = self.stage.loss(batch)
        # The usual way is to skip a batch that overflows fp16, but a short run has few to spare.
        return loss.item() if self.optimizing.step(loss) else self._step(batch)

    def _judge(self, epoch: int) -> dict[str, Any] | None:
        """Measure this epoch, and keep its weights if they are the best so far."""
        if self.stage.measure is None:
            return None
        dev, merit = self._measure()
        self.optimizing.end_epoch(merit)
        if count := self.recipe.averaged_epochs:
            self.standing.recent_weights.append(trained_weights(self.network))
            del self.standing.recent_weights[:-count]
        eligible = epoch >= min(self.recipe.min_epochs, self.stage.epochs)
        if eligible and merit >= self.standing.best_merit:
            self.standing.best_merit = merit
            self.standing.best_weights = trained_weights(self.network)
            self.standing.epochs_since_best = 0
        elif eligible:
            self.standing.epochs_since_best += 1
        return dev

    def _try_average(self) -> None:
        recent = self.standing.recent_weights
        mean = {name: torch.stack([it[name] for it in recent]).mean(0) for name in recent[0]}
        self.network.load_state_dict(mean, strict=False)
        if self._measure()[1] >= self.standing.best_merit:
            self.standing.best_weights = mean

    def _measure(self) -> tuple[dict[str, Any], float]:
        """The dev figures, and the headline among them, signed so that more is better."""
        assert self.stage.measure
        self.network.eval()
        with mixed_precision(self.runtime.device):
            dev = self.stage.measure()
        task = self.recipe.task
        return dev, dev[HEADLINES[task]] * (1 if higher_is_better(task) else -1)

    def _save(self) -> None:
        state = {
            "standing": vars(self.standing),
            "weights": trained_weights(self.network),
            "optimizing": self.optimizing.state_dict(),
        }
        save_checkpoint(self.file, state)
        self.saved_at = time.monotonic()

    def _resume(self) -> None:
        if state := load_checkpoint(self.file):
            self.standing = _Standing(**state["standing"])
            self.network.load_state_dict(state["weights"], strict=False)
            self.optimizing.load_state_dict(state["optimizing"])
            self._report(message=f"Resumed from the checkpoint at step {self.standing.step}")
            if self.standing.step % self.steps_per_epoch == 0:
                self._report_epoch()  # The stop may have come between its checkpoint and report.

    def _report_epoch(self) -> None:
        figures = self.standing.last_epoch
        self._report(**figures, message=f"Finished epoch {figures['epoch']}")

    def _report(self, **details: Any) -> None:
        progress = Progress(self.stage.name, self.standing.step, self.total, **details)
        self.runtime.on_progress(progress)
