"""A verdict with all that explains it. Pages, exports, the API and `verify` all show this."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from annotations.models import Basis, Verdict, passage_lookups
from corpus.models import Passage, Project

SUPPORTS, REFUTES, NOT_ENOUGH_INFO = "SUPPORTS", "REFUTES", "NOT_ENOUGH_INFO"
SUPPORTING_SCORE = 4


@dataclass(frozen=True)
class ScoredPassage:
    passage: Passage
    # None until a model or a person has scored it.
    score: float | None
    stance: str | None
    is_deciding: bool


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    evidence: list[ScoredPassage]

    @property
    def deciding(self) -> ScoredPassage | None:
        return next((scored for scored in self.evidence if scored.is_deciding), None)

    def as_record(self) -> dict[str, Any]:
        verdict, citation = self.verdict, self.verdict.citation
        article, paper = verdict.sentence.article, citation.paper if citation else None
        url = citation.url if citation and citation.url else None
        return {
            "id": verdict.pk,
            "text": verdict.claim.text if verdict.claim else "",
            "sentence": verdict.sentence.text,
            "spans": verdict.claim.fragments if verdict.claim else [],
            "url": url,
            "verdict": verdict.label,
            "reason": verdict.reason or None,
            "explanation": self.explanation,
            "basis": verdict.basis or None,
            "model": verdict.model_version or None,
            "flags": [],
            "article": {
                "id": article.pk,
                "title": article.title,
                "url": article.url,
                "publisher": article.publisher,
                "published_on": article.published_on and article.published_on.isoformat(),
            },
            "paper": paper
            and {
                "title": paper.title,
                "doi": paper.doi,
                "pmid": paper.pmid,
                "notice": paper.notice or None,
            },
            "evidence": [
                {
                    "text": scored.passage.text,
                    "score": scored.score,
                    "stance": scored.stance,
                    "source": scored.passage.source_url or scored.passage.source_title or url,
                    "deciding": scored.is_deciding,
                }
                for scored in self.evidence
            ],
        }

    @property
    def explanation(self) -> str:
        """The reason in words. Where a look-up failed, it names the cause."""
        citation = self.verdict.citation
        if citation and citation.problem and self.verdict.reason == citation.state:
            return citation.problem
        return f"{self.verdict.get_reason_display()}." if self.verdict.reason else ""


def current_verdicts(project: Project) -> QuerySet[Verdict]:
    """In reading order, newest article first, with all that `finding` reads."""
    return with_evidence(project.verdicts.filter(is_current=True)).order_by(
        "-sentence__article_id", "sentence__position", "citation__start", "pk"
    )


def with_evidence(verdicts: QuerySet[Verdict]) -> QuerySet[Verdict]:
    return verdicts.select_related(
        "sentence__article", "citation__paper", "claim", "item__suggestion", "item__abstract"
    ).prefetch_related(*passage_lookups("item__"))


def finding(verdict: Verdict) -> Finding:
    item = verdict.item
    if item is None:
        return Finding(verdict, [])
    by_model = item.suggestion.content if item.suggestion else None
    content = by_model if verdict.basis == Basis.MODEL else verdict.basis and item.resolution
    passages = item.passages
    ratings = content["ratings"] if content else [None] * len(passages)
    return Finding(
        verdict,
        [_scored(verdict, *rated) for rated in zip(passages, ratings, strict=True)],
    )


def _scored(verdict: Verdict, passage: Passage, rating: dict[str, Any] | None) -> ScoredPassage:
    is_deciding = passage.pk == verdict.passage_id
    if rating is None:
        return ScoredPassage(passage, None, None, is_deciding)
    # A model's cut-off for "supported" is fitted, and may lie below the raters' 4.
    decides_for = is_deciding and verdict.label == Verdict.Label.SUPPORTED
    supports = decides_for or rating["score"] >= SUPPORTING_SCORE
    stance = REFUTES if rating["contradicts"] else SUPPORTS if supports else NOT_ENOUGH_INFO
    return ScoredPassage(passage, rating["score"], stance, is_deciding)
