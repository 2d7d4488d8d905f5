"""Telling those who asked for a check that it has finished."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from corpus.bulk import batches
from corpus.models import Article, CheckRequest, Project
from notifications import outbox
from notifications.models import Delivery
from notifications.payloads import MOST_LISTED, article_data
from verification.reports.sign_off import SignOff, Status, sign_offs

# By then its end is no news, and a check that is stuck is no longer looked at every minute.
WAITED_FOR = timedelta(days=7)


def report_finished() -> None:
    CheckRequest.objects.filter(
        ~Q(pk__in=outbox.heard_requests())
        | Q(article__is_confidential=True)
        | Q(article__replaced_by__isnull=False)
        | Q(created_at__lt=timezone.now() - WAITED_FOR)
    ).delete()
    waiting: dict[Project, dict[Article, list[CheckRequest]]] = defaultdict(dict)
    for request in CheckRequest.objects.select_related("article__project").order_by("pk"):
        waiting[request.article.project].setdefault(request.article, []).append(request)
    for project, requests in waiting.items():
        for articles in batches(requests):
            signed = sign_offs(project, articles)
            for article in articles:
                if signed[article.pk].status != Status.CHECKING:
                    _tell(article, signed[article.pk], requests[article])


@transaction.atomic
def _tell(article: Article, signed: SignOff, requests: Sequence[CheckRequest]) -> None:
    removed, _ = CheckRequest.objects.filter(pk__in=[each.pk for each in requests]).delete()
    if not removed:  # Another worker has told them.
        return
    record = signed.as_record()
    listed = {
        "in_the_way": record["in_the_way"][:MOST_LISTED],
        "in_the_way_count": len(signed.obstacles),
    }
    data = {"article": article_data(article), "sign_off": {**record, **listed}}
    asked_by = [each.user_id for each in requests]
    outbox.post(article.project, Delivery.Event.CHECK, data, only=asked_by)
