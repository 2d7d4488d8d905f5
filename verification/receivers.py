"""Every command loads this file, so each receiver imports its own work."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from annotations.signals import evidence_wanted, item_settled, suggestions_wanted, verdict_ruled
from corpus.signals import detection_wanted
from verification.models import ModelVersion, TrainingRun


@receiver([suggestions_wanted, detection_wanted])
def queue_pipeline(*, project_id: int, **_: Any) -> None:
    from verification.tasks import run_pipeline

    run_pipeline.enqueue(project_id=project_id)


@receiver(evidence_wanted)
def queue_gathering(*, project_id: int, **_: Any) -> None:
    from verification.tasks import gather_evidence

    gather_evidence.enqueue(project_id=project_id)


@receiver([item_settled, verdict_ruled])
def queue_retraining(*, project_id: int, **_: Any) -> None:
    from verification.training.launching import retrain_if_due

    retrain_if_due(project_id)


@receiver(post_delete, sender=ModelVersion)
def delete_model_files(*, instance: ModelVersion, **_: Any) -> None:
    from verification.registry.model_files import delete_folder

    if instance.storage_folder:
        transaction.on_commit(lambda: delete_folder(instance.storage_folder), robust=True)


@receiver(post_delete, sender=TrainingRun)
def delete_checkpoints(**_: Any) -> None:
    from verification.training.checkpoints import drop_needless_checkpoints

    transaction.on_commit(drop_needless_checkpoints)
