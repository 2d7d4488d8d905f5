"""Keeps each item's consensus and state in step with its answers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from annotations.consensus.rules import consensus_of
from annotations.items.claims import ClaimKey, current_keys
from annotations.items.dependents import reviewed_claims
from annotations.items.locking import lock, save_fields
from annotations.items.sync import sync_items
from annotations.models import Answer, Basis, Item, Lease
from annotations.signals import item_settled
from corpus.bulk import BATCH_SIZE, batches
from corpus.models import Project

SETTLEMENT_FIELDS = ["resolution", "basis", "dispute", "settled_at", "state", "needs_suggestion"]

# As tuples, which cost a fraction of what instances do.
_ANSWERS: QuerySet[Answer, Any] = Answer.objects.order_by("pk").values_list(
    "pk", "item_id", "kind", "content", "updated_at", named=True
)


def behind_overlap(project: Project) -> QuerySet[Item]:
    """The items that have enough answers and are open, or too few and are settled.

    What a reviewer decided or made gold stays settled.
    """
    enough = Q(state__in=[Item.State.OPEN, Item.State.WAITING], answer_count__gte=project.overlap)
    too_few = Q(
        state=Item.State.SETTLED,
        basis=Basis.ANNOTATORS,
        is_gold=False,
        answer_count__lt=project.overlap,
    )
    return project.items.filter(enough | too_few)


def apply_overlap(project: Project, on_batch: Callable[[int, int], None] | None = None) -> None:
    """Settle and reopen items as a changed overlap demands. `on_batch` hears done and total."""
    ids = list(behind_overlap(project).order_by("pk").values_list("pk", flat=True))
    for number, batch in enumerate(batches(ids)):
        if on_batch:
            on_batch(number * BATCH_SIZE, len(ids))
        with transaction.atomic():
            settle_locked(lock(list(Item.objects.filter(pk__in=batch))))


def settle_locked(
    items: Sequence[Item],
    by: User | None = None,
    holders: list[int] | None = None,
    all_answers: Sequence[Answer] | None = None,
) -> None:
    """Settle, reopen or send to review these locked items, as their answers now demand.

    `holders` has an item's id for each lease held on it. It and `all_answers` are read here,
    unless the caller knows them.
    """
    ids, answers = [item.pk for item in items], defaultdict(list)
    for answer in all_answers or _ANSWERS.filter(item__in=ids):
        answers[answer.item_id].append(answer)
    if holders is None:
        held = Lease.objects.filter(item__in=ids, state=Lease.State.HELD)
        holders = list(held.values_list("item", flat=True))

    earlier = {item.pk: _settlement_of(item) for item in items}
    for item in items:
        apply_answers(item, answers[item.pk], holders.count(item.pk))
    agreed = [it for it in items if it.kind == Item.Kind.SPANS and it.basis == Basis.ANNOTATORS]
    reviewed = reviewed_claims(agreed) if agreed else {}
    for item in agreed:
        if _drops(item, reviewed.get(item.pk, set())):
            # A reviewer's verdict on the model's claim stands until a reviewer has seen the spans.
            item.resolution, item.basis = earlier[item.pk]["resolution"], earlier[item.pk]["basis"]
            item.dispute, item.settled_at, item.state = Item.Dispute.SPANS, None, Item.State.REVIEW
    changed = [item for item in items if _settlement_of(item) != earlier[item.pk]]
    settlement = SETTLEMENT_FIELDS if changed else []
    save_fields(items, [*settlement, "answer_count", "taken", "has_comment"])
    sync_items(changed, by)
    announce_settled(changed)


def _settlement_of(item: Item) -> dict[str, Any]:
    return {name: getattr(item, name) for name in SETTLEMENT_FIELDS}


def _drops(span_item: Item, claims: set[ClaimKey]) -> bool:
    return bool(claims) and not claims <= {*current_keys(span_item, [])}


def apply_answers(item: Item, answers: Sequence[Answer], holders: int = 0) -> None:
    """Set an item's counts, consensus and state from its answers. Saves nothing."""
    in_order = sorted(answers, key=lambda answer: answer.updated_at)
    annotations = [answer for answer in in_order if answer.kind == Answer.Kind.ANNOTATION]
    item.answer_count, item.taken = len(annotations), len(annotations) + holders
    _decide(item, annotations, [answer for answer in in_order if answer.kind == Answer.Kind.REVIEW])


def announce_settled(items: Iterable[Item]) -> None:
    for project_id, kind in {(item.project_id, item.kind) for item in items if item.settled_at}:
        transaction.on_commit(partial(item_settled.send, Item, project_id=project_id, kind=kind))


def _decide(item: Item, annotations: list[Answer], reviews: list[Answer]) -> None:
    earlier = item.resolution
    is_complete = bool(reviews) or item.is_gold or len(annotations) >= item.project.overlap
    # An item that a larger overlap reopened goes on following the answers that it has.
    was_judged = bool(item.resolution or item.dispute)
    if reviews:
        item.resolution, item.basis, item.dispute = reviews[-1].content, Basis.REVIEWER, ""
    elif annotations and (is_complete or was_judged) and not item.is_gold:
        resolution, item.dispute = consensus_of(
            item.kind, [answer.content for answer in annotations]
        )
        if resolution:
            item.resolution, item.basis = resolution, Basis.ANNOTATORS

    if not is_complete or item.dispute:
        item.settled_at = None
    elif not item.settled_at or item.resolution != earlier:
        item.settled_at = timezone.now()
    # A dispute that leaves no resolution leaves the verdict to the model.
    if item.settled_at or (item.dispute and item.resolution):
        item.needs_suggestion = False
    if item.state != Item.State.RETIRED:
        item.state = item.live_state(is_asked=item.state != Item.State.WAITING)
