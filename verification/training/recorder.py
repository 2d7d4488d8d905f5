"""Turns a trainer's progress into what the run's page shows."""

import time
from datetime import timedelta

from django.utils import timezone

from ml.evaluation import HEADLINES
from ml.progress import OnProgress, Progress
from verification.models import TrainingRun

ESTIMATE_EVERY_SECONDS = 2


class Recorder:
    """A progress callback that keeps the run's log, learning curve and expected end."""

    def __init__(self, run: TrainingRun, forward: OnProgress) -> None:
        self.run = run
        self.forward = forward
        self._stage_began: tuple[Progress, float] | None = None
        self._estimated_at = 0.0

    def __call__(self, progress: Progress) -> None:
        if self._stage_began is None or self._stage_began[0].stage != progress.stage:
            self._stage_began = (progress, time.monotonic())
            self.save(expected_end=None)
            self.log(progress.message or progress.stage)
        if progress.dev is not None:
            self._add_to_curve(progress)
        self._estimate(progress, *self._stage_began)
        # Last, because it raises on a cancel, and the epoch that just ended is checkpointed.
        self.forward(progress)

    def log(self, line: str) -> None:
        self.save(log=f"{self.run.log}{timezone.localtime():%H:%M:%S}  {line}\n")

    def _add_to_curve(self, progress: Progress) -> None:
        figure = HEADLINES[self.run.task]
        dev = (progress.dev or {}).get(figure)
        point = {
            "stage": progress.stage,
            "epoch": progress.epoch,
            "loss": progress.loss,
            "dev": dev,
        }
        # A resumed run reports its last epoch again, and may have to repeat the next.
        if point in self.run.curve:
            return
        earlier = [
            other
            for other in self.run.curve
            if (other["stage"], other["epoch"]) != (progress.stage, progress.epoch)
        ]
        self.save(curve=[*earlier, point])
        figures = {"training loss": progress.loss, f"dev {figure}": dev}
        told = ", ".join(
            f"{name} {value:.3f}" for name, value in figures.items() if value is not None
        )
        self.log(f"{progress.stage}, epoch {progress.epoch}: {told}")

    def _estimate(self, progress: Progress, first: Progress, began_at: float) -> None:
        now = time.monotonic()
        steps = progress.done - first.done
        if steps > 0 and now - self._estimated_at >= ESTIMATE_EVERY_SECONDS:
            self._estimated_at = now
            seconds_left = (now - began_at) / steps * (progress.total - progress.done)
            self.save(expected_end=timezone.now() + timedelta(seconds=seconds_left))

    def save(self, **fields: object) -> None:
        for name, value in fields.items():
            setattr(self.run, name, value)
        TrainingRun.objects.filter(pk=self.run.pk).update(**fields)
