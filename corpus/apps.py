from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CorpusConfig(AppConfig):
    name = "corpus"

    def ready(self) -> None:
        from corpus.domains import seed_domains
        from corpus.evidence.credible import seed_credible_sources

        post_migrate.connect(seed_domains, sender=self)
        post_migrate.connect(seed_credible_sources, sender=self)
