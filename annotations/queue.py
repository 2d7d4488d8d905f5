"""Who answers which item next."""

import random
from collections.abc import Collection
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.leases import deadline, end_expired_leases, end_leases, take_slot
from annotations.models import Answer, Basis, Item, Lease
from annotations.qualification import unfinished_round
from annotations.resolutions import resettle
from corpus.models import Project

ALL_KINDS = tuple(Item.Kind.values)
# Enough that those who lose the race for the first seldom need to ask again.
CANDIDATES = 10


@dataclass(frozen=True)
class Outlook:
    """Why the queue has nothing for someone, so that nobody hears "done" while work is left."""

    held_by_others: int
    skipped: int
    of_other_kinds: int
    awaiting_others: int


def next_items(
    project: Project, user: User, kinds: Collection[str] = ALL_KINDS, count: int = 1
) -> list[Item]:
    """Up to `count` items for this person: those that they hold already, then newly leased ones.

    Someone who has yet to qualify gets gold items instead, whatever kinds they ask for.
    """
    if round_ := unfinished_round(project, user):
        return round_.due[:count]
    end_expired_leases()
    leases = Lease.objects.filter(user=user, state=Lease.State.HELD, item__project=project)
    mine = list(leases.select_related("item__project").order_by("pk"))
    if unwanted := [lease.pk for lease in mine if lease.item.kind not in kinds]:
        end_leases(Lease.objects.filter(pk__in=unwanted))
    held = [each.item for each in mine if each.pk not in unwanted]
    items = [item for item in held if item.state == Item.State.OPEN][:count]
    Lease.objects.filter(user=user, item__in=items).update(expires_at=deadline(project))

    while len(items) < count and (candidates := _candidates(project, user, kinds)):
        for item in candidates:
            if len(items) < count and take_slot(project, item.pk, user):
                items.append(item)
    return items


def next_item(project: Project, user: User, kinds: Collection[str] = ALL_KINDS) -> Item | None:
    return next(iter(next_items(project, user, kinds)), None)


def _unanswered(project: Project, user: User) -> QuerySet[Item]:
    answers = Answer.objects.filter(item=OuterRef("pk"), kind=Answer.Kind.ANNOTATION, user=user)
    return project.items.filter(~Exists(answers), state=Item.State.OPEN)


def _candidates(project: Project, user: User, kinds: Collection[str]) -> list[Item]:
    leases = Lease.objects.filter(item=OuterRef("pk"), user=user).exclude(state=Lease.State.LAPSED)
    free = _unanswered(project, user).filter(~Exists(leases), taken__lt=project.overlap)
    if project.queue_order != Project.QueueOrder.UNCERTAINTY:
        return _head(free, kinds)
    # A blind item's place must not tell how sure the model is, so those are mixed in by age.
    blind, others = free.filter(is_blind=True), free.filter(is_blind=False)
    if random.random() * 100 < project.blind_percent:
        return _head(blind, kinds) or _head(others, kinds, by_doubt=True)
    return _head(others, kinds, by_doubt=True) or _head(blind, kinds)


def _head(free: QuerySet[Item], kinds: Collection[str], *, by_doubt: bool = False) -> list[Item]:
    """Items that the model has seen come before those that it has not."""
    ordered = free.order_by("needs_suggestion", *(["-uncertainty"] if by_doubt else []), "pk")
    # One query for each kind, because each then reads the start of an index and stops.
    items = [item for kind in kinds for item in ordered.filter(kind=kind)[:CANDIDATES]]
    items.sort(key=lambda item: (item.needs_suggestion, -item.uncertainty * by_doubt, item.pk))
    return items[:CANDIDATES]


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


def apply_overlap(project: Project) -> None:
    """Settle the items that now have enough answers, and reopen those that have too few.

    What a reviewer decided or made gold stays settled.
    """
    enough = Q(state__in=[Item.State.OPEN, Item.State.WAITING], answer_count__gte=project.overlap)
    too_few = Q(
        state=Item.State.SETTLED,
        basis=Basis.ANNOTATORS,
        is_gold=False,
        answer_count__lt=project.overlap,
    )
    changed = project.items.filter(enough | too_few).order_by("pk")
    resettle(changed.only("project", "kind", "sentence", "citation"))
