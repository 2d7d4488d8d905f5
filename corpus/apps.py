from importlib import import_module
from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        from corpus.search import ensure_indexes

        import_module("corpus.receivers")
        post_migrate.connect(ensure_indexes, sender=self)
        post_migrate.connect(_seed_lists, sender=self)


def _seed_lists(*, using: str, **_: Any) -> None:
    from corpus.domains import seed_domains
    from corpus.evidence.credible import seed_credible_sources

    seed_domains(using)
    seed_credible_sources(using)
