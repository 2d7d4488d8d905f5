"""Who answers which item next."""

import random
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet

from annotations.leases import deadline, end_expired_leases, end_leases, take_slot
from annotations.models import Answer, Item, Lease
from corpus.models import Project

ALL_KINDS = tuple(Item.Kind.values)
# Enough that those who lose the race for the first seldom need to ask again.
CANDIDATES = 10
# A lease that was taken or renewed this recently is not worth a write.
RENEW_AFTER = timedelta(seconds=10)


@dataclass(frozen=True)
class Outlook:
    """Why the queue has nothing for someone, so that nobody hears "done" while work is left."""

    held_by_others: int
    skipped: int
    of_other_kinds: int
    awaiting_others: int


def next_leases(project: Project, user: User, kinds: Collection[str], count: int) -> list[Lease]:
    """Up to `count` for someone who has qualified: those that they hold already, then new ones."""
    end_expired_leases()
    held = Lease.objects.filter(user=user, state=Lease.State.HELD, item__project=project)
    mine = list(held.select_related("item").order_by("pk"))
    if unwanted := [lease.pk for lease in mine if lease.item.kind not in kinds]:
        end_leases(Lease.objects.filter(pk__in=unwanted))
    leases = [it for it in mine if it.pk not in unwanted and it.item.state == Item.State.OPEN]
    del leases[count:]
    until = deadline(project)
    if ageing := [lease.pk for lease in leases if lease.expires_at < until - RENEW_AFTER]:
        Lease.objects.filter(pk__in=ageing).update(expires_at=until)

    while len(leases) < count and (candidates := _candidates(project, user, kinds)):
        for item_id in candidates:
            if len(leases) < count and (lease := take_slot(project, item_id, user)):
                leases.append(lease)
    return leases


def _unanswered(project: Project, user: User) -> QuerySet[Item]:
    answers = Answer.objects.filter(item=OuterRef("pk"), kind=Answer.Kind.ANNOTATION, user=user)
    return project.items.filter(~Exists(answers), state=Item.State.OPEN)


def _candidates(project: Project, user: User, kinds: Collection[str]) -> list[int]:
    leases = Lease.objects.filter(item=OuterRef("pk"), user=user).exclude(state=Lease.State.LAPSED)
    free = _unanswered(project, user).filter(~Exists(leases), taken__lt=project.overlap)
    if project.queue_order != Project.QueueOrder.UNCERTAINTY:
        return _head(free, kinds)
    # A blind item's place must not tell how sure the model is, so those are mixed in by age.
    blind, others = free.filter(is_blind=True), free.filter(is_blind=False)
    if random.random() * 100 < project.blind_percent:
        return _head(blind, kinds) or _head(others, kinds, by_doubt=True)
    return _head(others, kinds, by_doubt=True) or _head(blind, kinds)


def _head(free: QuerySet[Item], kinds: Collection[str], *, by_doubt: bool = False) -> list[int]:
    """Items that the model has seen come before those that it has not."""
    ordered = free.order_by("needs_suggestion", *(["-uncertainty"] if by_doubt else []), "pk")
    places = ordered.values_list("needs_suggestion", "uncertainty", "pk")
    # One query for each kind, because each then reads the start of an index and stops.
    found = [
        (is_unseen, -uncertainty * by_doubt, pk)
        for kind in kinds
        for is_unseen, uncertainty, pk in places.filter(kind=kind)[:CANDIDATES]
    ]
    return [pk for *_, pk in sorted(found)[:CANDIDATES]]


def outlook(project: Project, user: User, kinds: Collection[str] = ALL_KINDS) -> Outlook:
    skips = Lease.objects.filter(item=OuterRef("pk"), user=user, state=Lease.State.SKIPPED)
    unanswered = _unanswered(project, user)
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
