"""Recording who is to be told what. Callers do so in the transaction that consumes the news."""

from collections.abc import Iterable, Mapping

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from corpus.mail import has_mail
from corpus.models import CheckRequest, Membership, Project, Role
from notifications.models import Delivery, MailChoice, Webhook

Event = Delivery.Event
_CHOICE_FOR: dict[str, str] = {Event.NOTICE: "notices", Event.CHECK: "checks"}


def readers(project_id: int, event: str) -> QuerySet[User]:
    """Those who may see the project's results, have an address, and want mail about this."""
    reviewing = Membership.objects.filter(project=project_id).exclude(role=Role.ANNOTATOR)
    may_see = Q(pk__in=reviewing.values("user"))
    # A site's admin can check in any project, but hears of notices only in their own.
    if event == Event.CHECK:
        may_see |= Q(is_superuser=True)
    declined = MailChoice.objects.filter(**{_CHOICE_FOR[event]: False}).values("user")
    return User.objects.filter(may_see, is_active=True).exclude(Q(email="") | Q(pk__in=declined))


def heard_requests() -> QuerySet[CheckRequest]:
    """The requests for checks whose end could reach anybody."""
    hooked = Webhook.objects.filter(project=OuterRef("article__project"))
    return CheckRequest.objects.all() if has_mail() else CheckRequest.objects.filter(Exists(hooked))


def post(
    project: Project, event: str, data: Mapping[str, object], only: Iterable[int] | None = None
) -> None:
    """Address a message to the project's webhook and readers, or to `only` those with these ids."""
    users = readers(project.pk, event) if has_mail() else User.objects.none()
    if only is not None:
        users = users.filter(pk__in=only)
    webhooks = Webhook.objects.filter(project=project)
    Delivery.objects.bulk_create(
        [delivery(project, event, data, webhook=webhook) for webhook in webhooks]
        + [delivery(project, event, data, user=user) for user in users]
    )


def delivery(
    project: Project, event: str, data: Mapping[str, object], **receiver: object
) -> Delivery:
    named = {"project": {"slug": project.slug, "name": project.name}, **data}
    return Delivery(project=project, event=event, data=named, **receiver)
