"""Copying the work on one citation, or on one sentence that cites nothing, to a new version."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from annotations.items.claims import ClaimKey, claims_for
from annotations.models import (
    Answer,
    AnswerRevision,
    Claim,
    Evidence,
    Item,
    Lease,
    Remark,
    Search,
    Suggestion,
    Verdict,
    VerdictChange,
)
from annotations.verdicts.storing import event_in_history
from corpus.bulk import insert

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Work:
    """A span item with the claims that stood when its article was replaced."""

    span_item: Item
    verdicts: list[Verdict]
    rating_items: list[Item]
    answers: list[Answer]
    revisions: list[AnswerRevision]
    # The items' own, and those that annotators were shown.
    suggestions: list[Suggestion]

    @property
    def sentence_ids(self) -> set[int]:
        """A claim may lie beside the sentence that has its link."""
        rows: list[Any] = [*self.answers, *self.revisions, *self.suggestions]
        contents = [self.span_item.resolution or {}, *(row.content for row in rows)]
        marked = {claim["sentence"] for content in contents for claim in content.get("claims", ())}
        return {self.span_item.sentence_id, *marked, *(it.sentence_id for it in self.verdicts)}


def work_on(span_item: Item) -> Work:
    verdicts = list(_verdicts_beside(span_item).filter(is_final=True).select_related("claim"))
    claims = [it.claim_id for it in verdicts if it.claim_id]
    rating_items = list(Item.objects.filter(claim__in=claims).order_by("pk"))
    items = [span_item, *rating_items]
    given = Answer.objects.filter(item__in=items).exclude(kind=Answer.Kind.QUALIFICATION)
    answers = list(given.order_by("pk"))
    shown = {it.suggestion_id for it in items} | {it.suggestion_id for it in answers}
    return Work(
        span_item,
        verdicts,
        rating_items,
        answers,
        list(AnswerRevision.objects.filter(answer__in=answers)),
        list(Suggestion.objects.filter(pk__in=shown - {None}).order_by("pk")),
    )


def copy_work(work: Work, span_item: Item, sentences: Mapping[int, int]) -> None:
    """Give it to a locked span item that nobody has worked on. `sentences` maps old ids to new.

    The copies are retired, as their sources are. The next sync opens them, has the models read
    those that are unfinished, and weighs any abstract or notice that has come since.
    """
    claims = _copy_claims(work, span_item, sentences)
    items = _copy_items(work, span_item, claims)
    _copy_answers(work, items, sentences)
    _copy_verdicts(work, span_item, claims, items)


def _copy_claims(work: Work, span_item: Item, sentences: Mapping[int, int]) -> dict[int, Claim]:
    """As all below, it returns the copies by the ids of their sources."""
    keys = {
        claim.pk: ClaimKey.of(claim)._replace(
            citation_id=span_item.citation_id, sentence_id=sentences[claim.sentence_id]
        )
        for claim in (it.claim for it in work.verdicts if it.claim)
    }
    stored = claims_for(keys.values())
    claims = {pk: stored[key] for pk, key in keys.items()}
    found = Search.objects.filter(claim__in={it.claim_id for it in work.rating_items})
    for search in found:
        claim = claims[search.claim_id]
        Search.objects.filter(claim=claim).delete()
        _copy(search, claim=claim, state=Search.State.FOUND, due_at=None, candidates=None).save()
    return claims


def _copy_items(work: Work, span_item: Item, claims: Mapping[int, Claim]) -> dict[int, Item]:
    # The ratings fit only their own evidence, so the model's items for these claims give way.
    Item.objects.filter(claim__in=claims.values()).delete()
    items = {}
    for source in (work.span_item, *work.rating_items):
        claim = claims[source.claim_id] if source.claim_id else None
        item = items[source.pk] = _copy(
            source,
            sentence_id=(claim or span_item).sentence_id,
            citation_id=span_item.citation_id,
            claim=claim,
            carried_from=source,
            suggestion=None,
        )
        if claim is None:
            item.pk, item.created_at, item._state.adding = span_item.pk, span_item.created_at, False
        item.save()
    for model in (Evidence, Remark):
        rows = model.objects.filter(item__in=list(items))
        insert(_copy(row, item=items[row.item_id]) for row in rows)
    return items


def _copy_answers(work: Work, items: Mapping[int, Item], sentences: Mapping[int, int]) -> None:
    def copies(rows: Iterable[Any], owners: Mapping[int, Model], owner: str) -> dict[int, Any]:
        return {
            row.pk: _copy(
                row,
                content=_moved(row.content, sentences),
                **{owner: owners[getattr(row, f"{owner}_id")]},
            )
            for row in rows
        }

    suggestions = copies(work.suggestions, items, "item")
    insert(suggestions.values())
    answers = copies(work.answers, items, "item")
    for answer in answers.values():
        answer.suggestion = suggestions.get(answer.suggestion_id)
    insert(answers.values())
    insert(copies(work.revisions, answers, "answer").values())

    span_item = items[work.span_item.pk]
    authors = [it.user_id for it in work.answers if it.item_id == work.span_item.pk and it.user_id]
    span_item.leases.filter(user__in=authors).delete()
    holders = span_item.leases.filter(state=Lease.State.HELD).count()
    for source in (work.span_item, *work.rating_items):
        item = items[source.pk]
        item.suggestion = suggestions.get(source.suggestion_id or 0)
        item.resolution = source.resolution and _moved(source.resolution, sentences)
        item.taken = item.answer_count + (holders if item is span_item else 0)
        item.save(update_fields=["suggestion", "resolution", "taken"])


def _copy_verdicts(
    work: Work, span_item: Item, claims: Mapping[int, Claim], items: Mapping[int, Item]
) -> None:
    stored = _verdicts_beside(span_item)
    ids: dict[int | None, int] = dict(stored.values_list("claim", "pk"))
    stored.update(is_current=False)
    for source in work.verdicts:
        claim = claims[source.claim_id] if source.claim_id else None
        verdict = _copy(
            source,
            sentence_id=(claim or span_item).sentence_id,
            citation_id=span_item.citation_id,
            claim=claim,
            item=items.get(source.item_id or 0),
            carried_from=source,
            is_current=True,
            is_final=False,
        )
        # A page may show the row that is there, so that row keeps its id.
        verdict.pk = ids.get(verdict.claim_id)
        verdict.save()
        event_in_history(verdict, VerdictChange.Event.CARRIED, None).save()


def _verdicts_beside(span_item: Item) -> QuerySet[Verdict]:
    verdicts = Verdict.objects.filter(citation=span_item.citation_id)
    return verdicts if span_item.citation_id else verdicts.filter(sentence=span_item.sentence_id)


def _moved(content: dict[str, Any], sentences: Mapping[int, int]) -> dict[str, Any]:
    if "claims" not in content:
        return content
    claims = [claim | {"sentence": sentences[claim["sentence"]]} for claim in content["claims"]]
    return content | {"claims": claims}


def _copy(row: M, **changes: object) -> M:
    """Unsaved."""
    twin = copy(row)
    twin.pk, twin._state.adding = None, True
    for name, value in changes.items():
        setattr(twin, name, value)
    return twin
