"""Taking and freeing an item's slots. `Item.taken` counts its answers and held leases."""

from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotations.items.locking import lock_rows
from annotations.models import Answer, Item, Lease
from corpus.models import Project

_OPEN = Item.objects.filter(state=Item.State.OPEN)
# A row for each lease and answer of an item, of which there are few.
_WHO_HAS_IT = Item.objects.values_list(
    "suggestion", "leases__user", "answers__user", "answers__kind"
)

ITEMS_IN_HAND = 2  # The one on the screen, and the next.


def deadline(project: Project) -> datetime:
    return timezone.now() + timedelta(minutes=project.lease_minutes)


def lease_of(item_id: int, user: User) -> Lease | None:
    return next(iter(Lease.objects.filter(item=item_id, user=user.pk)), None)


@transaction.atomic
def take_slot(project: Project, item_id: int, user: User) -> Lease | None:
    """Lease an item if it has a free slot, and this person holds none of the others."""
    # The database lets through only as many takers as there are slots, and locks the row for each.
    free = _OPEN.filter(pk=item_id, taken__lt=project.overlap)
    if not free.update(taken=F("taken") + 1):
        return None
    # Read only now, so that whatever the last holder of the lock wrote is seen.
    rows = _WHO_HAS_IT.filter(pk=item_id)
    suggestion_id = next(iter(rows))[0]
    is_answered = (user.pk, Answer.Kind.ANNOTATION) in (row[2:] for row in rows)
    lease = lease_of(item_id, user) if user.pk in (row[1] for row in rows) else None
    if is_answered or (lease and lease.state == Lease.State.HELD):
        transaction.set_rollback(True)
        return None
    lease = lease or Lease(item_id=item_id, user=user, suggestion_id=suggestion_id)
    lease.state, lease.expires_at = Lease.State.HELD, deadline(project)
    lease.save()
    return lease


def end_leases(leases: QuerySet[Lease]) -> None:
    """End the held leases among these, and free their slots."""
    held = leases.filter(state=Lease.State.HELD)
    for lease_id, item_id in list(held.order_by("item").values_list("pk", "item")):
        item = Item.objects.filter(pk=item_id)
        with transaction.atomic():
            lock_rows(item)
            # Its holder may have answered or renewed it since it was listed.
            if held.filter(pk=lease_id).update(state=Lease.State.LAPSED):
                item.update(taken=F("taken") - 1)


def make_room_for(item: Item, user: User) -> None:
    """Give up the item that this person touched longest ago, if they now hold too many."""
    held = Lease.objects.filter(user=user, item__project=item.project_id, state=Lease.State.HELD)
    others = list(held.exclude(item=item).order_by("expires_at").values_list("pk", flat=True))
    if len(others) >= ITEMS_IN_HAND:
        end_leases(Lease.objects.filter(pk=others[0]))


def end_expired_leases() -> None:
    """End the leases that ran out. A request for work calls this, so no scheduler is needed."""
    end_leases(Lease.objects.filter(expires_at__lte=timezone.now()))
