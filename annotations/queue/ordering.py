"""Who answers which item next."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from operator import attrgetter
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotations.models import Answer, Item, Lease
from annotations.queue.candidates import candidates_for
from annotations.queue.leases import deadline, end_expired_leases, end_leases, take_slot
from corpus.models import Project

ALL_KINDS = tuple(Item.Kind.values)
# Enough that those who lose the race for the first seldom need to ask again.
CANDIDATES = 10
# A lease that was taken or renewed this recently is not worth a write.
RENEW_AFTER = timedelta(seconds=10)

_HELD = Lease.objects.filter(state=Lease.State.HELD).annotate(
    project_id=F("item__project"), kind=F("item__kind"), item_state=F("item__state")
)


@dataclass(frozen=True)
class Outlook:
    """Counts of the open items that someone cannot be given now, by cause."""

    held_by_others: int
    skipped: int
    of_other_kinds: int
    awaiting_others: int


def next_leases(project: Project, user: User, kinds: Collection[str], count: int) -> list[Lease]:
    """Up to `count` for someone who has qualified: those that they hold already, then new ones."""
    mine = _held_by(project, user)
    if unwanted := [lease.pk for lease in mine if lease.kind not in kinds]:
        end_leases(Lease.objects.filter(pk__in=unwanted))
    leases = [it for it in mine if it.pk not in unwanted and it.item_state == Item.State.OPEN]
    del leases[count:]
    until = deadline(project)
    if ageing := [lease.pk for lease in leases if lease.expires_at < until - RENEW_AFTER]:
        Lease.objects.filter(pk__in=ageing).update(expires_at=until)

    while len(leases) < count and (candidates := candidates_for(project, user, kinds, CANDIDATES)):
        for item_id in candidates:
            if len(leases) < count and (lease := take_slot(project, item_id, user)):
                leases.append(lease)
    return leases


def _unanswered(project_id: int, user_id: int) -> QuerySet[Item]:
    answers = Answer.objects.filter(item=OuterRef("pk"), kind=Answer.Kind.ANNOTATION, user=user_id)
    return Item.objects.filter(~Exists(answers), project=project_id, state=Item.State.OPEN)


def _held_by(project: Project, user: User) -> list[Any]:
    """The same query tells whether anybody's lease has expired, and those are ended first."""
    now = timezone.now()
    leases = list(_HELD.filter(Q(user=user.pk) | Q(expires_at__lte=now)))
    if any(lease.expires_at <= now for lease in leases):
        end_expired_leases()
        leases = list(_HELD.filter(user=user.pk))
    return sorted((it for it in leases if it.project_id == project.pk), key=attrgetter("pk"))


def outlook(project: Project, user: User, kinds: Collection[str] = ALL_KINDS) -> Outlook:
    skips = Lease.objects.filter(item=OuterRef("pk"), user=user, state=Lease.State.SKIPPED)
    unanswered = _unanswered(project.pk, user.pk)
    to_do = unanswered.filter(~Exists(skips))
    return Outlook(
        held_by_others=to_do.filter(kind__in=kinds).count(),
        skipped=unanswered.filter(Exists(skips)).count(),
        of_other_kinds=to_do.exclude(kind__in=kinds).count(),
        awaiting_others=project.items.filter(state=Item.State.OPEN).count() - unanswered.count(),
    )


def restore_skipped(project: Project, user: User) -> int:
    """Put what this person skipped back in their queue."""
    skips = Lease.objects.filter(user=user, item__project=project, state=Lease.State.SKIPPED)
    return skips.update(state=Lease.State.LAPSED)
