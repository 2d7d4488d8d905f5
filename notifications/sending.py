"""Sending what is due, and trying again what fails.

A delivery is marked as sent only afterwards. So none is lost, and one goes twice only if its
worker dies, or its receiver's answer is lost, between the two.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from corpus.bulk import BATCH_SIZE
from corpus.confidential import asking_about
from corpus.http import FetchError, UnavailableError
from corpus.mail import MailError, RefusedError
from corpus.models import Article
from jobs.errors import UserError
from jobs.models import Job
from notifications import mailing, outbox, webhooks
from notifications.models import Delivery

State = Delivery.State
RETRY_WAITS = [timedelta(minutes=each) for each in (0.5, 5, 30, 120, 360, 720, 1440, 1440)]
KEPT_FOR = timedelta(days=30)

_WAITING = Delivery.objects.filter(state=State.WAITING)


def due() -> QuerySet[Delivery]:
    return _WAITING.filter(due_at__lte=timezone.now())


def under_way() -> QuerySet[Delivery]:
    return _WAITING.filter(job__isnull=False)


def send_next(job: Job) -> bool:
    """Make one attempt at one message. False if nothing is due."""
    under_way().exclude(job__state__in=Job.UNFINISHED).update(job=None)
    # A job that is run again first sends what it held when its worker died.
    free = _WAITING.filter(Q(job=job) | Q(job=None, due_at__lte=timezone.now())).order_by("pk")
    first = free.first()
    if first is None:
        return False
    alike = free.filter(user=first.user_id, event=first.event)
    if first.user_id and (later := mailing.held_until(first)):
        alike.update(job=None, due_at=later)
        return True
    ids = list(alike.values_list("pk", flat=True)[:BATCH_SIZE]) if first.user_id else [first.pk]
    # Put off already, so that a message which crashes its job does not hold up the others.
    retry_at = timezone.now() + RETRY_WAITS[min(first.attempts, len(RETRY_WAITS) - 1)]
    free.filter(pk__in=ids).update(job=job, attempts=F("attempts") + 1, due_at=retry_at)
    _attempt(_WAITING.filter(pk__in=ids, job=job))
    return True


def send_again(delivery: Delivery) -> None:
    """Try now, whether it is waiting for its next attempt or was given up."""
    row = Delivery.objects.filter(pk=delivery.pk)
    if not row.exclude(state=State.SENT).update(state=State.WAITING, due_at=timezone.now()):
        raise UserError("That message has been sent meanwhile.")


def forget_old() -> None:
    old = Delivery.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    old.exclude(state=State.WAITING).delete()


def _attempt(held: QuerySet[Delivery]) -> None:
    _drop_unwanted(held)
    for delivery in held.all():
        _leave_out_confidential(delivery)
    deliveries = list(held.select_related("user", "webhook").order_by("pk"))
    if not deliveries:
        return
    try:
        _send(deliveries)
    except (FetchError, MailError) as error:
        _spare_receiver(deliveries[0], error)
        is_last = Q(attempts__gt=len(RETRY_WAITS)) | Q(event=Delivery.Event.TEST)
        held.filter(is_last).update(state=State.FAILED, job=None, error=str(error))
        held.update(job=None, error=str(error))
    else:
        held.update(state=State.SENT, job=None, error="", sent_at=timezone.now())


def _drop_unwanted(held: QuerySet[Delivery]) -> None:
    """Its reader may have left the project, or turned this mail off, while it waited."""
    for project_id, event in set(held.exclude(user=None).values_list("project", "event")):
        held.filter(project=project_id).exclude(user__in=outbox.readers(project_id, event)).delete()


def _leave_out_confidential(delivery: Delivery) -> None:
    """A story may have been marked, or deleted, while its message waited."""
    data = delivery.data
    listed = [data["article"]] if "article" in data else data.get("articles", [])
    public = Article.objects.filter(pk__in=[each["id"] for each in listed], is_confidential=False)
    ids = set(public.values_list("pk", flat=True))
    if listed and not ids:
        delivery.delete()
    elif gone := len(listed) - len(ids):
        data["articles"] = [each for each in listed if each["id"] in ids]
        data["article_count"] -= gone
        delivery.save(update_fields=["data"])


def _send(deliveries: Sequence[Delivery]) -> None:
    first = deliveries[0]
    if first.webhook:
        with asking_about():
            webhooks.send(first.webhook, first)
    elif first.user:
        mailing.send(first.user, deliveries)


def _spare_receiver(delivery: Delivery, error: UserError) -> None:
    """A server that is down costs one timeout at a time, and not one for each waiting message."""
    if isinstance(error, UnavailableError | MailError) and not isinstance(error, RefusedError):
        others = due().filter(webhook=delivery.webhook_id, job=None)
        others.update(due_at=timezone.now() + RETRY_WAITS[0], error=str(error))
