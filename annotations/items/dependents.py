"""What rests on a span item's claims, and would be withdrawn if the spans changed."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Q, QuerySet

from annotations.items.claims import ClaimKey
from annotations.items.locking import items_beside
from annotations.models import Basis, Claim, Item, Verdict

_REVIEWED = Verdict.objects.filter(claim__isnull=False, is_current=True, basis=Basis.REVIEWER)


def ratings_resting_on(span_item: Item) -> QuerySet[Item]:
    ratings = items_beside(span_item).filter(kind=Item.Kind.RATING)
    return ratings.exclude(state=Item.State.RETIRED)


def reviewed_verdicts(*span_items: Item) -> QuerySet[Verdict]:
    """Those that a reviewer decided, by ratings or by a ruling."""
    theirs = Q()
    if cited := [item.citation_id for item in span_items if item.citation_id]:
        theirs |= Q(citation__in=cited)
    if uncited := [item.sentence_id for item in span_items if not item.citation_id]:
        theirs |= Q(citation=None, sentence__in=uncited)
    return _REVIEWED.filter(theirs) if theirs else _REVIEWED.none()


def reviewed_claims(span_items: Sequence[Item]) -> dict[int, set[ClaimKey]]:
    """By the id of their span item."""
    ids = {(it.citation_id, None if it.citation_id else it.sentence_id): it.pk for it in span_items}
    claims = defaultdict(set)
    if claim_ids := list(reviewed_verdicts(*span_items).values_list("claim", flat=True)):
        for claim in Claim.objects.filter(pk__in=claim_ids):
            subject = claim.citation_id, None if claim.citation_id else claim.sentence_id
            claims[ids[subject]].add(ClaimKey.of(claim))
    return claims
