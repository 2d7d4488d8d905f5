from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class VerificationConfig(AppConfig):
    name = "verification"
    verbose_name = "Models and training"

    def ready(self) -> None:
        import_module("verification.receivers")
        post_migrate.connect(_list_starters, sender=self)


def _list_starters(*, apps: Any = None, using: str, **_: Any) -> None:
    from ml.cards import PANEL
    from verification.models import ModelVersion, Task

    # The table is absent or older when the migrations stopped short, as for an old backup.
    migrated = apps.all_models["verification"].get("modelversion") if apps else ModelVersion
    if hasattr(migrated, "variant"):
        for task, variant in (*((task, "") for task in Task), (Task.JUDGE, PANEL)):
            ModelVersion.objects.using(using).get_or_create(
                task=task, is_starter=True, variant=variant
            )
