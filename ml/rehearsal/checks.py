"""What must hold of a miniature on any device, in any precision."""

import tempfile
from functools import cached_property
from pathlib import Path

import torch

from ml.devices import precisions
from ml.errors import ModelError
from ml.rehearsal.miniatures import Miniature
from ml.rehearsal.runs import Run, gap

NAMES = {torch.float32: "fp32", torch.bfloat16: "bf16", torch.float16: "fp16"}
# Of the first epoch's loss, the most that may be left in the last.
LOSS_LEFT = 0.8
# A GPU adds up in no fixed order, and its LSTMs round to TF32.
ROUNDING = 0.01
# A GPU draws other dropout. Other draws move predictions by 0.05, and no training at all by 0.25.
OTHER_DROPOUT = 0.12


class Rehearsal:
    """`work` is the folder that `make_miniatures` was given. Each run leaves its files there."""

    def __init__(self, miniature: Miniature, device: str, work: Path) -> None:
        self.miniature = miniature
        self.device = device
        self.work = work

    def run(self) -> str:
        """Says how it went, or raises a `ModelError` that names each precision that failed."""
        offered = precisions(torch.device(self.device))
        gaps, faults = {}, []
        for precision in offered if self.miniature.uses_half_precision else [torch.float32]:
            try:
                gaps[NAMES[precision]] = self._try(precision)
            except Exception as error:  # A faulty driver may raise anything.
                kind = "" if isinstance(error, ModelError) else f"{type(error).__name__}: "
                faults.append(f"In {NAMES[precision]}: {kind}{' '.join(str(error).split())}")
        if faults:
            raise ModelError(" ".join(faults))
        return (
            f"trains, resumes and serves on {self.device} in {', '.join(gaps)}; "
            f"within {max(gaps.values()):.3f} of fp32 on the CPU"
        )

    def _try(self, precision: torch.dtype) -> float:
        """Returns how far its predictions are from those of the model that the CPU trained."""
        is_reference = (self.device, precision) == ("cpu", torch.float32)
        whole = self._reference if is_reference else self._trained(self.device, precision)
        first, *later = whole.losses
        if later and not later[-1] < LOSS_LEFT * first:
            raise ModelError(
                f"It does not learn: the loss went from {first:.3f} to {later[-1]:.3f}."
            )

        resumed = self._resumed(precision)
        served = resumed.predictions
        strayed = gap(resumed.losses, whole.losses) / (first or 1)
        _limit(strayed, ROUNDING, "Once resumed, its losses differ from an unbroken run's")
        _limit(gap(served, whole.predictions), ROUNDING, "Once resumed, it predicts otherwise")
        on_cpu = served if self.device == "cpu" else resumed.serve("cpu")
        _limit(gap(served, on_cpu), ROUNDING, "Served on the CPU, it predicts otherwise")
        apart = gap(served, self._reference.predictions)
        _limit(apart, OTHER_DROPOUT, "Trained on the CPU in fp32, it predicts otherwise")
        return apart

    @cached_property
    def _reference(self) -> Run:
        return self._trained("cpu", torch.float32)

    def _trained(self, device: str, precision: torch.dtype) -> Run:
        run = self._new_run(device, precision)
        run.train()
        return run

    def _resumed(self, precision: torch.dtype) -> Run:
        run = self._new_run(self.device, precision)
        run.train(interrupt=True)
        if not run.has_checkpoint:
            raise ModelError("When interrupted, it left no checkpoint.")
        run.train()
        if any(it.epoch == 1 and not it.dev for it in run.reports):
            raise ModelError("Once interrupted, it began again and did not use its checkpoint.")
        return run

    def _new_run(self, device: str, precision: torch.dtype) -> Run:
        folder = Path(tempfile.mkdtemp(dir=self.work))
        return Run(self.miniature, device, precision, self.work, folder)


def _limit(found: float, allowed: float, fault: str) -> None:
    if not found <= allowed:  # Not a number fails too.
        raise ModelError(f"{fault}, by {found:.3f} where {allowed} is allowed.")
