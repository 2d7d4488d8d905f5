"""What rests on a span item's claims, and would be withdrawn if the spans changed."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Q, QuerySet

from annotations.items.claims import ClaimKey
from annotations.items.locking import items_beside
from annotations.models import Basis, Item, Verdict


def ratings_resting_on(span_item: Item) -> QuerySet[Item]:
    ratings = items_beside(span_item).filter(kind=Item.Kind.RATING)
    return ratings.exclude(state=Item.State.RETIRED)


def reviewed_verdicts(*span_items: Item) -> QuerySet[Verdict]:
    """Those that a reviewer decided, by ratings or by a ruling."""
    cited = Q(citation__in=[item.citation_id for item in span_items if item.citation_id])
    uncited = Q(sentence__in=[item.sentence_id for item in span_items if not item.citation_id])
    return Verdict.objects.filter(
        cited | uncited & Q(citation=None),
        claim__isnull=False,
        is_current=True,
        basis=Basis.REVIEWER,
    ).select_related("claim")


def reviewed_claims(span_items: Sequence[Item]) -> dict[int, set[ClaimKey]]:
    """By the id of their span item."""
    ids = {(it.citation_id, None if it.citation_id else it.sentence_id): it.pk for it in span_items}
    claims = defaultdict(set)
    for verdict in reviewed_verdicts(*span_items) if span_items else ():
        assert verdict.claim
        subject = verdict.citation_id, None if verdict.citation_id else verdict.sentence_id
        claims[ids[subject]].add(ClaimKey.of(verdict.claim))
    return claims
