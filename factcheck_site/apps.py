import logging

from django.apps import AppConfig

from jobs.redaction import RedactedRecord


class SiteConfig(AppConfig):
    name = "factcheck_site"
    verbose_name = "API"

    def ready(self) -> None:
        logging.setLogRecordFactory(RedactedRecord)
