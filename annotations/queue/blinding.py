"""Which items are answered without the model's suggestion."""

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotations.items.locking import lock_rows
from annotations.models import Answer, Item, Lease
from corpus.bulk import batches
from corpus.models import Project

GOLDEN_RATIO = 0.6180339887498949


def draws_blind(project: Project, sentence_id: int) -> bool:
    """Whether a sentence's items are blind.

    All are drawn together, as the suggestion for one link gives away that for the next. Multiples
    of the golden ratio spread evenly, so even a small project gets near its share.
    """
    return sentence_id * GOLDEN_RATIO % 1 * 100 < project.blind_percent


def redraw_blind(project: Project) -> None:
    """Apply a new blind share. A sentence's task that anyone has held or answered is unchanged."""
    alike = {"item__sentence": OuterRef("sentence"), "item__kind": OuterRef("kind")}
    unseen = project.items.filter(
        ~Exists(Lease.objects.filter(**alike)), ~Exists(Answer.objects.filter(**alike))
    )
    rows = list(project.items.order_by("pk").values_list("pk", "sentence", "is_blind"))
    for is_blind in (True, False):
        ids = [
            pk for pk, sentence, was in rows if was != draws_blind(project, sentence) == is_blind
        ]
        for batch in batches(ids):
            with transaction.atomic():
                lock_rows(Item.objects.filter(pk__in=batch))
                unseen.filter(pk__in=batch).update(is_blind=is_blind)
