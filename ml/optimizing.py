"""One step of gradient descent, and the learning rate's schedule."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.lr_scheduler import ReduceLROnPlateau
from transformers import get_linear_schedule_with_warmup

from ml.devices import training_precision
from ml.errors import ModelError
from ml.recipes import Recipe

WARM_UP_SHARE = 0.06
# SGD follows flair's trainer: its annealing, its clipping, and the rate at which it stops.
LOWEST_RATE = 1e-4
MAX_GRADIENT_NORM = {"adamw": 1.0, "sgd": 5.0}
# A gradient that overflows at this scale would do so at any.
LOWEST_LOSS_SCALE = 2.0**-14


class Optimizing:
    def __init__(self, network: nn.Module, recipe: Recipe, device: torch.device, steps: int):
        self.weights = [weight for weight in network.parameters() if weight.requires_grad]
        self.max_norm = MAX_GRADIENT_NORM[recipe.optimizer]
        self.anneals = recipe.optimizer == "sgd"
        self.optimizer: torch.optim.Optimizer
        self.schedule: Any
        if self.anneals:
            self.optimizer = torch.optim.SGD(self.weights, recipe.learning_rate)
            self.schedule = ReduceLROnPlateau(self.optimizer, "max", factor=0.5, patience=3)
        else:
            self.optimizer = torch.optim.AdamW(self.weights, recipe.learning_rate, fused=True)
            warm_up = int(steps * WARM_UP_SHARE)
            self.schedule = get_linear_schedule_with_warmup(self.optimizer, warm_up, steps)
        is_scaled = training_precision(device) == torch.float16
        self.scaler = torch.GradScaler(device.type, enabled=is_scaled)

    @property
    def exhausted(self) -> bool:
        rate = float(self.optimizer.param_groups[0]["lr"])
        return self.anneals and rate < min(LOWEST_RATE, self.optimizer.defaults["lr"])

    def step(self, loss: Tensor) -> bool:
        """False if fp16 overflowed. Then only the loss scale has changed, for another try."""
        scale = self.scaler.get_scale()
        if not loss.isfinite() or scale < LOWEST_LOSS_SCALE:
            raise ModelError(
                "Training diverged: the loss or its gradient is not finite. "
                "Lower the learning rate."
            )
        self.scaler.scale(loss).backward()
        self.scaler.unscale_(self.optimizer)
        nn.utils.clip_grad_norm_(self.weights, self.max_norm)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        self.optimizer.zero_grad()
        is_taken = self.scaler.get_scale() >= scale
        if is_taken and not self.anneals:
            self.schedule.step()
        return is_taken

    def end_epoch(self, merit: float) -> None:
        if self.anneals:
            self.schedule.step(merit)

    def state_dict(self) -> dict[str, Any]:
        return {name: part.state_dict() for name, part in self._parts().items()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name, part in self._parts().items():
            # A run that began without fp16 saved no loss scale, and the scaler finds its own.
            if state[name]:
                part.load_state_dict(state[name])

    def _parts(self) -> dict[str, Any]:
        return {"optimizer": self.optimizer, "schedule": self.schedule, "scaler": self.scaler}
