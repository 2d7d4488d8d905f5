"""Who answers which item next."""

import random
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache, partial
from typing import Any

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import Exists, F, OuterRef, QuerySet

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


def _unanswered(project_id: int, user_id: int) -> QuerySet[Item]:
    answers = Answer.objects.filter(item=OuterRef("pk"), kind=Answer.Kind.ANNOTATION, user=user_id)
    return Item.objects.filter(~Exists(answers), project=project_id, state=Item.State.OPEN)


def _candidates(project: Project, user: User, kinds: Collection[str]) -> list[int]:
    head = partial(_head, project, user, kinds)
    if project.queue_order != Project.QueueOrder.UNCERTAINTY:
        return head(is_blind=None)
    # A blind item's place must not tell how sure the model is, so those are mixed in by age.
    is_blind = random.random() * 100 < project.blind_percent
    return head(is_blind=is_blind) or head(is_blind=not is_blind)


def _head(project: Project, user: User, kinds: Collection[str], is_blind: bool | None) -> list[int]:
    """The first free items: of all by age, of the blind by age, or of the others by doubt."""
    found = []
    with connection.cursor() as cursor:
        # One query for each kind, because each then reads the start of an index and stops.
        for kind in kinds:
            cursor.execute(*_head_query(project.pk, project.overlap, user.pk, kind, is_blind))
            found += cursor.fetchall()
    return [place[-1] for place in sorted(found)[:CANDIDATES]]


@lru_cache(maxsize=1024)
def _head_query(
    project_id: int, overlap: int, user_id: int, kind: str, is_blind: bool | None
) -> tuple[str, Any]:
    """Kept, as a person asks the same after every answer, and it takes longer to build than to run.

    Its rows sort in the queue's order, in which items that the model has seen come first.
    """
    leases = Lease.objects.filter(item=OuterRef("pk"), user=user_id)
    free = _unanswered(project_id, user_id).filter(
        ~Exists(leases.exclude(state=Lease.State.LAPSED)), kind=kind, taken__lt=overlap
    )
    if is_blind is not None:
        free = free.filter(is_blind=is_blind)
    if is_blind is False:
        by_doubt = free.order_by("needs_suggestion", "-uncertainty", "pk")
        places = by_doubt.values_list("needs_suggestion", -F("uncertainty"), "pk")
        return places[:CANDIDATES].query.sql_with_params()
    by_age = free.order_by("needs_suggestion", "pk").values_list("needs_suggestion", "pk")
    return by_age[:CANDIDATES].query.sql_with_params()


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
