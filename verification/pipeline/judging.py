"""The models' suggestion for a rating item."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import cast

from annotations.answers.content import FlagContent, RatingContent
from annotations.models import Item
from ml.judging.cited import judge_cited
from ml.judging.records import CitedClaim, Judgement, PaperFacts
from ml.judging.uncited import judge_uncited
from ml.records import REFUTES, EvidenceExample
from verification.models import Task
from verification.registry.active import ActiveModels


def suggest_ratings(
    items: Sequence[Item], models: ActiveModels
) -> list[tuple[RatingContent, float]]:
    """The content and the confidence for each item, cited or not."""
    cited = [item for item in items if item.abstract_id]
    uncited = [item for item in items if not item.abstract_id]
    examples = [EvidenceExample(str(item.claim), item.passage_texts) for item in uncited]
    judgements = [
        *judge_cited([cited_claim(item) for item in cited], models.panel()),
        *map(judge_uncited, examples, models.predict(Task.STANCE, examples)),
    ]
    by_item = dict(zip([*cited, *uncited], judgements, strict=True))
    return [(_as_content(by_item[item]), by_item[item].confidence) for item in items]


def cited_claim(item: Item) -> CitedClaim:
    return CitedClaim(
        claim=str(item.claim),
        passages=item.passage_texts,
        sections=tuple(passage.section for passage in item.passages),
        sentence=item.sentence.text,
        paper=item.abstract.paper.facts if item.abstract else PaperFacts(),
    )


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
    return content
