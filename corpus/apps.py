from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        from corpus.domains import seed_domains

        post_migrate.connect(seed_domains, sender=self)
