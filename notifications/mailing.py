"""Mail about notices and checks. What is due for a person at one time goes as one mail."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import NAMESPACE_OID, uuid5

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from corpus.mail import in_quotes, send_mail, site_link
from corpus.models import JournalNotice
from notifications.models import Delivery
from notifications.payloads import MOST_LISTED

# For each person and kind of event. The rest wait, and then go together.
MAILS_AN_HOUR = 5
HOUR = timedelta(hours=1)


def held_until(delivery: Delivery) -> datetime | None:
    """When its reader may have another mail of this kind, if not now."""
    sent = Delivery.objects.filter(
        user=delivery.user_id, event=delivery.event, sent_at__gt=timezone.now() - HOUR
    )
    times = sent.order_by("-sent_at").values_list("sent_at", flat=True).distinct()
    oldest = times[MAILS_AN_HOUR - 1 :].first()
    return oldest + HOUR if oldest else None


def send(user: User, deliveries: Sequence[Delivery]) -> None:
    """They are all of one event. Raises MailError."""
    context = {
        "messages": [each.data for each in deliveries[:MOST_LISTED]],
        "more": max(len(deliveries) - MOST_LISTED, 0),
        "home": site_link(reverse("home")),
        "choices": site_link(reverse("notifications:mail")),
    }
    template = "notices" if deliveries[0].event == Delivery.Event.NOTICE else "checks"
    uid = uuid5(NAMESPACE_OID, " ".join(str(each.uid) for each in deliveries))
    send_mail(user.email, _subject(deliveries), template, context, uid)


def _subject(deliveries: Sequence[Delivery]) -> str:
    data, count = deliveries[0].data, len(deliveries)
    if deliveries[0].event == Delivery.Event.CHECK:
        if count > 1:
            return f"{count} checks have finished"
        state = "Ready" if data["sign_off"]["ready"] else "Not ready"
        return f"{state}: {in_quotes(data['article']['title'])}"
    if count > 1:
        return f"{count} notices on papers that your stories rest on"
    kind = JournalNotice.Kind(data["notice"]["kind"])
    return f"{kind.label}: {in_quotes(data['paper']['title'])}"
