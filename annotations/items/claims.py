"""Finds or makes the Claim rows and rating items that marked spans stand for."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from annotations.answers.content import MarkedClaim
from annotations.models import DETECTIONS, Claim, Item, Verdict
from annotations.queue.blinding import draws_blind
from annotations.verdicts.rules import PEOPLE
from corpus.bulk import insert
from corpus.models import Project, Sentence


class ClaimKey(NamedTuple):
    citation_id: int | None
    sentence_id: int
    fragments: tuple[tuple[int, ...], ...]

    @classmethod
    def marked(cls, citation_id: int | None, claim: MarkedClaim) -> "ClaimKey":
        return cls(citation_id, claim["sentence"], tuple(map(tuple, claim["fragments"])))

    @classmethod
    def of(cls, claim: Claim) -> "ClaimKey":
        return cls(claim.citation_id, claim.sentence_id, tuple(map(tuple, claim.fragments)))


def claim_text(sentence: str, fragments: Sequence[Sequence[int]]) -> str:
    return " ".join(sentence[start:end] for start, end in fragments)


def whole_sentence(sentence: Sentence) -> MarkedClaim:
    text = sentence.text
    fragment = [len(text) - len(text.lstrip()), len(text.rstrip())]
    return {"sentence": sentence.pk, "fragments": [fragment]}


def current_keys(span_item: Item, verdicts: Iterable[Verdict]) -> list[ClaimKey]:
    """A span item's current claims: people's if they have marked any, and else the model's."""
    citation_id = span_item.citation_id
    if span_item.resolution:
        return [ClaimKey.marked(citation_id, claim) for claim in span_item.resolution["claims"]]
    # Once a person has rated the model's claim, a later model may not take it away.
    current = [verdict for verdict in verdicts if verdict.is_current]
    if any(verdict.basis in PEOPLE for verdict in current):
        return [ClaimKey.of(verdict.claim) for verdict in current if verdict.claim]
    suggested = span_item.suggestion.content["claims"] if span_item.suggestion else []
    return [ClaimKey.marked(citation_id, claim) for claim in suggested]


def claims_for(
    keys: Collection[ClaimKey], texts: Mapping[int, str] | None = None
) -> dict[ClaimKey, Claim]:
    """The Claim of each key, made if missing. Spans that come back thus keep their ratings.

    `texts` holds the sentences that the caller has read already, by id.
    """
    stored = Claim.objects.filter(sentence__in={key.sentence_id for key in keys})
    claims = {ClaimKey.of(claim): claim for claim in stored}
    missing = [key for key in dict.fromkeys(keys) if key not in claims]
    texts = dict(texts or {})
    if unread := {key.sentence_id for key in missing} - texts.keys():
        texts.update(Sentence.objects.filter(pk__in=unread).order_by().values_list("pk", "text"))
    new = insert(
        Claim(
            citation_id=key.citation_id,
            sentence_id=key.sentence_id,
            fragments=[list(fragment) for fragment in key.fragments],
            text=claim_text(texts[key.sentence_id], key.fragments),
        )
        for key in missing
    )
    return claims | dict(zip(missing, new, strict=True))


def new_span_item(project: Project, sentence_id: int, citation_id: int | None) -> Item:
    return Item(
        project=project,
        kind=Item.Kind.SPANS,
        sentence_id=sentence_id,
        citation_id=citation_id,
        is_blind=draws_blind(project, sentence_id),
    )


def new_rating_item(project: Project, claim: Claim, abstract_id: int | None, state: str) -> Item:
    return Item(
        project=project,
        kind=Item.Kind.RATING,
        state=state,
        sentence_id=claim.sentence_id,
        citation_id=claim.citation_id,
        claim=claim,
        abstract_id=abstract_id,
        is_blind=draws_blind(project, claim.sentence_id),
        needs_suggestion=state != Item.State.RETIRED,
    )


def detection_items(project: Project, sentence_ids: Sequence[int]) -> list[Item]:
    """Each sentence's detection item, in order. One that is missing is made."""
    stored = Item.objects.filter(DETECTIONS, sentence__in=sentence_ids)
    known = set(stored.values_list("sentence", flat=True))
    new = (new_span_item(project, pk, None) for pk in sentence_ids if pk not in known)
    Item.objects.bulk_create(new, ignore_conflicts=True)
    items = {item.sentence_id: item for item in stored.all()}
    return [items[sentence_id] for sentence_id in sentence_ids]
