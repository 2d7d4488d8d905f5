"""Carrying out a run: train, store the version, and compare it with the active one."""

import pickle
from pathlib import Path

from django.conf import settings
from django.db import transaction

from jobs.errors import OutdatedError, UserError
from ml.cards import Card
from ml.errors import ModelError
from ml.progress import OnProgress, Progress
from verification.models import Comparison, ModelVersion, Task, TrainingRun
from verification.registry.dataset_files import data_folder
from verification.registry.model_files import local_folder, store_folder
from verification.registry.versions import activate
from verification.training.checkpoints import (
    drop_needless_checkpoints,
    minding_the_disk,
    work_folder,
)
from verification.training.comparing import compare_with_active
from verification.training.data import Data, data_for, examples_of, left_out
from verification.training.recorder import Recorder


def carry_out(run: TrainingRun, on_progress: OnProgress) -> ModelVersion:
    """Safe to call again after a crash: it resumes from the last checkpoint or finished step."""
    recorder = Recorder(run, on_progress)
    if run.log:
        recorder.log("Resuming")
    drop_needless_checkpoints()
    with minding_the_disk(run):
        version = run.version or _train(run, recorder)
    drop_needless_checkpoints()

    if not run.outcome:
        recorder(Progress("compare", message="Comparing with the active model"))
        _conclude(run, version, recorder)
    recorder.log(f"Finished: {version}")
    return version


def exports_for(task: str) -> Path | None:
    """A judge learns from its readings as they are served. Other models are always tried."""
    return settings.INT8_DIR if settings.INT8 or task != Task.JUDGE else None


def _conclude(run: TrainingRun, version: ModelVersion, recorder: Recorder) -> None:
    try:
        comparison = compare_with_active(version, run.project, recorder.forward)
    except (UserError, ModelError) as error:
        comparison, outcome = None, f"Not compared: {error}"
    with transaction.atomic():
        if comparison:
            outcome = _activate_if_earned(run, comparison)
        recorder.save(comparison=comparison, outcome=outcome)
        recorder.log(outcome)


def _activate_if_earned(run: TrainingRun, comparison: Comparison) -> str:
    """Returns what was done and why, in words."""
    if not run.is_automatic:
        return f"The gate decides only for automatic runs. {comparison.reason}"
    if not comparison.is_better:
        return f"Not activated. {comparison.reason}"
    try:
        activate(comparison.version, run.project, user=None, replacing=comparison.baseline_id)
    except OutdatedError:
        return "Not activated. The active model changed while the two were being compared."
    return f"Activated. {comparison.reason}"


def _train(run: TrainingRun, recorder: Recorder) -> ModelVersion:
    # Imported here because the web process imports this module, and must stay free of torch.
    from ml.devices import memory_returned
    from ml.training import train

    work = work_folder(run)
    data = _frozen_data(run, work / "data.pickle")
    recorder.log(f"{len(data.train)} training and {len(data.dev)} dev examples")
    for note in left_out(run):
        recorder.log(note)
    recorder.save(answers=sum(row.item_id is not None for row in (*data.train, *data.dev)))
    with memory_returned():
        card = train(
            run.recipe,
            examples_of(data.train),
            examples_of(data.dev),
            work / "model",
            data_dir=data_folder(),
            checkpoints=work,
            on_progress=recorder,
            device=settings.DEVICE,
            start_from=local_folder(run.start_from) if run.start_from else None,
            encoders=settings.ENCODERS_DIR,
            unlabelled=data.unlabelled,
            held_out=examples_of(data.test),
            exports=exports_for(run.task),
            cache=settings.PREDICTION_CACHE,
        )
    run.version = _record(run, store_folder(work / "model"), card)
    return run.version


@transaction.atomic
def _record(run: TrainingRun, storage_folder: str, card: Card) -> ModelVersion:
    """Store the run's version. If an earlier attempt has stored one, return that instead."""
    version = ModelVersion.objects.create(
        task=run.task,
        project=run.project,
        storage_folder=storage_folder,
        stored_card=card.to_dict(),
    )
    if TrainingRun.objects.filter(pk=run.pk, version=None).update(version=version):
        return version
    version.delete()
    return ModelVersion.objects.get(run=run)


def _frozen_data(run: TrainingRun, path: Path) -> Data:
    """The run's data, saved at its start, since a checkpoint fits only the data it began with."""
    if not path.exists():
        data = data_for(run)
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.write_bytes(pickle.dumps(data))
        partial.replace(path)
    frozen: Data = pickle.loads(path.read_bytes())
    return frozen
