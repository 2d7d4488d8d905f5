"""The judge's suggestion for a rating item."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import cast

from annotations.answers.content import FlagContent, RatingContent
from annotations.models import Item, Suggestion
from corpus.models import Sentence
from ml.judging.records import CitedClaim, Judgement
from ml.papers import PaperFacts
from ml.records import REFUTES
from ml.verdicts import SUPPORTED
from verification.registry.active import ActiveModels


def judge_items(items: Sequence[Item], models: ActiveModels) -> list[Suggestion]:
    """Unsaved suggestions, each under the names of the models that read its claim."""
    judgements = models.judge([cited_claim(item) for item in items])
    return [
        Suggestion(
            item=item,
            model_version=models.names(judgement.read_by),
            content=_as_content(judgement),
            confidence=judgement.confidence,
        )
        for item, judgement in zip(items, judgements, strict=True)
    ]


def suggest_ratings(
    items: Sequence[Item], models: ActiveModels
) -> list[tuple[RatingContent, float]]:
    """The content and the confidence for each item."""
    return [(it.content, it.confidence) for it in judge_items(items, models)]


def cited_claim(item: Item) -> CitedClaim:
    return CitedClaim(
        claim=str(item.claim),
        passages=item.passage_texts,
        sections=tuple(passage.section for passage in item.passages),
        sentence=item.sentence.text,
        paper=item.abstract.paper.facts if item.abstract else PaperFacts(),
        before=_sentence_before(item.sentence),
        is_retrieved=not item.abstract_id,
    )


def _sentence_before(sentence: Sentence) -> str:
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
