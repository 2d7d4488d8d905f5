"""Applies the rules of settlement to stored answers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotations.bulk import lock, save_fields
from annotations.items import sync_items
from annotations.models import Answer, Basis, Item, Lease
from annotations.settlement import settle
from annotations.signals import item_settled
from corpus.bulk import batches

SETTLEMENT_FIELDS = ["resolution", "basis", "dispute", "settled_at", "state", "needs_suggestion"]


def resettle(items: Iterable[Item]) -> None:
    """Settle, reopen or send to review any number of items, as their answers now demand."""
    for batch in batches(items):
        with transaction.atomic():
            settle_locked(lock(batch))


def settle_locked(items: Sequence[Item], by: User | None = None) -> None:
    """As `resettle`, for items that the caller has just locked and answered."""
    answers = defaultdict(list)
    for answer in Answer.objects.filter(item__in=items).order_by("updated_at", "pk"):
        answers[answer.item_id, answer.kind].append(answer)
    held = Lease.objects.filter(item__in=items, state=Lease.State.HELD)
    holders = list(held.values_list("item", flat=True))

    changed = []
    for item in items:
        annotations = answers[item.pk, Answer.Kind.ANNOTATION]
        item.answer_count = len(annotations)
        item.taken = len(annotations) + holders.count(item.pk)
        before = [getattr(item, name) for name in SETTLEMENT_FIELDS]
        _judge(item, annotations, answers[item.pk, Answer.Kind.REVIEW])
        if before != [getattr(item, name) for name in SETTLEMENT_FIELDS]:
            changed.append(item)
    save_fields(items, [*SETTLEMENT_FIELDS, "answer_count", "taken", "has_comment"])
    sync_items(changed, by)
    for project_id, kind in {(item.project_id, item.kind) for item in changed if item.settled_at}:
        transaction.on_commit(partial(item_settled.send, Item, project_id=project_id, kind=kind))


def _judge(item: Item, annotations: list[Answer], reviews: list[Answer]) -> None:
    earlier = item.resolution
    is_complete = bool(reviews) or item.is_gold or len(annotations) >= item.project.overlap
    # An item that a larger overlap reopened goes on following the answers that it has.
    was_judged = bool(item.resolution or item.dispute)
    if reviews:
        item.resolution, item.basis, item.dispute = reviews[-1].content, Basis.REVIEWER, ""
    elif annotations and (is_complete or was_judged) and not item.is_gold:
        resolution, item.dispute = settle(item.kind, [answer.content for answer in annotations])
        if resolution:
            item.resolution, item.basis = resolution, Basis.ANNOTATORS

    if not is_complete or item.dispute:
        item.settled_at = None
    elif not item.settled_at or item.resolution != earlier:
        item.settled_at = timezone.now()
    if item.settled_at or item.dispute:
        item.needs_suggestion = False
    if item.state != Item.State.RETIRED:
        item.state = item.live_state(is_asked=item.state != Item.State.WAITING)
