"""These only hurry up `catch_up`. Every command loads this file, so each imports its own work."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver

from corpus.models import CheckRequest, NoticeChange
from corpus.signals import citations_changed, notices_asked, papers_changed
from verification.signals import turn_ended


@receiver(papers_changed)
def queue_notices(**_: Any) -> None:
    if NoticeChange.objects.exists():
        from notifications.tasks import report_notices

        report_notices.enqueue()


@receiver([turn_ended, citations_changed, notices_asked])
def queue_checks(**_: Any) -> None:
    from notifications.outbox import heard_requests

    if heard_requests().exists():
        from notifications.tasks import report_checks

        report_checks.enqueue()


@receiver(post_save, sender=CheckRequest)
def queue_check_that_needs_no_work(**_: Any) -> None:
    transaction.on_commit(queue_checks)
