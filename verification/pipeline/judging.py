"""The judge's suggestion for a rating item."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import cast

from django.db import transaction

from annotations.answers.content import FlagContent, RatingContent
from annotations.items.evidence import set_body_evidence, untouched
from annotations.items.locking import lock
from annotations.items.suggestions import save_suggestions
from annotations.models import Item, Suggestion
from corpus.fulltext.storing import full_texts_of
from corpus.models import FullText, Passage, Sentence
from ml.judging.abbreviations import abbreviations_in
from ml.judging.records import CitedClaim, Judgement
from ml.papers import BodyText, PaperFacts
from ml.records import REFUTES
from ml.verdicts import SUPPORTED
from verification.registry.active import ActiveModels


@dataclass(frozen=True)
class Judged:
    """An unsaved suggestion, with the passages of the paper's body that it scores too."""

    suggestion: Suggestion
    from_body: list[Passage]
    # The full text from which they were chosen anew.
    full_text: FullText | None


def judge_items(items: Sequence[Item], models: ActiveModels) -> list[Judged]:
    """Each suggestion is under the names of the models that read its claim."""
    full_texts = _full_texts(items)
    whole = {it: list(it.passages.order_by("position")) for it in set(full_texts.values())}
    texts = {full_text: _as_texts(passages) for full_text, passages in whole.items()}
    bodies = {it: whole[full_texts[it]] if it in full_texts else it.body_passages for it in items}
    claims = [
        replace(cited_claim(it), body=texts[full_texts[it]], listed=0)
        if it in full_texts
        else cited_claim(it)
        for it in items
    ]
    return [
        Judged(
            Suggestion(
                item=item,
                model_version=models.names(judgement.read_by),
                content=_as_content(judgement),
                confidence=judgement.confidence,
            ),
            [bodies[item][number] for number in judgement.from_body],
            full_texts.get(item),
        )
        for item, judgement in zip(items, models.judge(claims), strict=True)
    ]


@transaction.atomic
def save_judged(judged: Sequence[Judged]) -> None:
    """An item waits to be judged again if a person or a full text reached it meanwhile."""
    by_item = {it.suggestion.item: it for it in judged}
    locked, full_texts = lock(list(by_item)), _full_texts(list(by_item))
    current = [it for it in locked if full_texts.get(it) == by_item[it].full_text]
    too_late = set_body_evidence({it: by_item[it].from_body for it in current if it.abstract_id})
    save_suggestions(by_item[it].suggestion for it in current if it not in too_late)


def suggest_ratings(
    items: Sequence[Item], models: ActiveModels
) -> list[tuple[RatingContent, float]]:
    """The content and the confidence for each item, on the evidence that it has."""
    judgements = models.judge([cited_claim(item) for item in items])
    return [(_as_content(it), it.confidence) for it in judgements]


def cited_claim(item: Item) -> CitedClaim:
    body = item.body_passages
    passages = item.passages[: len(item.passages) - len(body)]
    texts = tuple(passage.text for passage in passages)
    full_text_id = body[0].full_text_id if body else None
    return CitedClaim(
        claim=str(item.claim),
        passages=texts,
        sections=tuple(passage.section for passage in passages),
        sentence=item.sentence.text,
        paper=item.abstract.paper.facts if item.abstract else PaperFacts(),
        before=sentence_before(item.sentence),
        is_retrieved=not item.abstract_id,
        body=_as_texts(body),
        listed=len(body),
        defined=_defined_in(texts, full_text_id) if full_text_id else (),
    )


@lru_cache(maxsize=256)
def _defined_in(abstract: tuple[str, ...], full_text_id: int) -> tuple[tuple[str, str], ...]:
    """As when the passages were chosen, so that the judge's reading of them is found again."""
    body = Passage.objects.filter(full_text=full_text_id).order_by("position")
    return tuple(abbreviations_in((*abstract, *body.values_list("text", flat=True))).items())


def _full_texts(items: Sequence[Item]) -> dict[Item, FullText]:
    """For those of a project's items whose paper has one, and whose evidence may still change."""
    papers = {item: item.abstract.paper for item in items if item.abstract}
    found = full_texts_of(papers.values(), items[0].project) if papers else {}
    ids = untouched(list(papers)) if found else set()
    return {it: found[own.pk] for it, own in papers.items() if own.pk in found and it.pk in ids}


def _as_texts(passages: Sequence[Passage]) -> tuple[BodyText, ...]:
    return tuple(BodyText(it.text, it.section, it.cites_others) for it in passages)


def sentence_before(sentence: Sentence) -> str:
    before = Sentence.objects.filter(
        article_id=sentence.article_id, position=sentence.position - 1, kind=Sentence.Kind.BODY
    )
    return before.values_list("text", flat=True).first() or ""


def _as_content(judgement: Judgement) -> RatingContent:
    content: RatingContent = {
        "ratings": [
            {"score": round(score, 2), "contradicts": stance == REFUTES}
            for score, stance in zip(judgement.scores, judgement.stances, strict=True)
        ],
        "verdict": judgement.verdict,
        "reason": judgement.reason or "",
        "deciding": judgement.deciding,
        "stances": list(judgement.stances),
        "flags": [cast(FlagContent, asdict(flag)) for flag in judgement.flags],
    }
    if judgement.contribution is not None:
        content["contribution"] = round(judgement.contribution, 3)
    if judgement.verdict == SUPPORTED and not judgement.is_trusted:
        content["is_unproven"] = True
    return content
