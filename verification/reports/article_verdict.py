"""The verdict on a whole article: the sum of its uncited claims' log-likelihood ratios."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypedDict

from annotations.models import Basis, Verdict
from annotations.verdicts.ratings import SUPPORTED_ABOVE
from corpus.models import Article
from ml.records import NOT_ENOUGH_INFO, REFUTES, SUPPORTS
from ml.voting import CLAMP, article_label

# What a passage counts for once people have decided: as much as a model that is wholly sure.
CERTAIN = round(math.log10((1 - CLAMP) / CLAMP), 2)
SUMMARIES = {
    SUPPORTS: "On balance, the evidence supports this article’s uncited claims.",
    REFUTES: "On balance, the evidence speaks against this article’s uncited claims.",
    NOT_ENOUGH_INFO: "There is not enough evidence to judge this article’s uncited claims.",
}
# The verdict of a claim that says the same as each label of an article.
ALIKE = {
    SUPPORTS: Verdict.Label.SUPPORTED,
    REFUTES: Verdict.Label.UNSUPPORTED,
    NOT_ENOUGH_INFO: Verdict.Label.UNCERTAIN,
}


class TermRecord(TypedDict):
    id: int
    text: str
    contribution: float | None
    basis: str | None


class ArticleVerdictRecord(TypedDict):
    label: str
    summary: str
    sum: float
    unchecked: int
    claims: list[TermRecord]


@dataclass(frozen=True)
class Term:
    verdict: Verdict
    # Above zero speaks against the claim. None while the claim is unchecked.
    contribution: float | None


@dataclass(frozen=True)
class ArticleVerdict:
    terms: list[Term]

    @property
    def contributions(self) -> list[float]:
        return [term.contribution for term in self.terms if term.contribution is not None]

    @property
    def total(self) -> float:
        return round(math.fsum(self.contributions), 3)

    @property
    def label(self) -> str:
        return article_label([self.total])

    @property
    def unchecked(self) -> int:
        return len(self.terms) - len(self.contributions)

    @property
    def summary(self) -> str:
        if not self.contributions:
            return "None of this article’s uncited claims has been checked yet."
        left = f" This leaves out {self.unchecked} unchecked." if self.unchecked else ""
        return " ".join([SUMMARIES[self.label], *self._differences()]) + left

    def _differences(self) -> Iterator[str]:
        """Why the sum says one thing, if some of the claims' own verdicts say another."""
        checked = [term for term in self.terms if term.contribution is not None]
        counts = Counter(term.verdict.label for term in checked)
        if set(counts) == {ALIKE[self.label]}:
            return
        own = ", ".join(f"{counts[it]} {it}" for it in Verdict.Label.values if counts[it])
        yield f"That comes from adding their weights, not from counting their verdicts ({own})."
        if any(it.contribution and it.verdict.label == Verdict.Label.UNCERTAIN for it in checked):
            yield "An uncertain claim weighs too, if its passages take sides."
        if any(it.verdict.reason == Verdict.Reason.UNRELATED for it in checked):
            yield "A claim that is unsupported but not contradicted weighs nothing."

    def as_record(self) -> ArticleVerdictRecord:
        return {
            "label": self.label,
            "summary": self.summary,
            "sum": self.total,
            "unchecked": self.unchecked,
            "claims": [
                {
                    "id": term.verdict.pk,
                    "text": str(term.verdict.claim),
                    "contribution": term.contribution,
                    "basis": term.verdict.basis or None,
                }
                for term in self.terms
            ],
        }


def article_verdict(article: Article) -> ArticleVerdict | None:
    """None for an article that has no uncited claim."""
    verdicts = (
        Verdict.objects.filter(sentence__article=article, is_current=True, citation=None)
        .select_related("claim", "item__suggestion")
        .order_by("sentence__position", "pk")
    )
    terms = [Term(verdict, contribution_of(verdict)) for verdict in verdicts]
    return ArticleVerdict(terms) if terms else None


def contribution_of(verdict: Verdict) -> float | None:
    """None for a claim that the sum leaves out: a cited or an unchecked one."""
    item = verdict.item
    if verdict.citation_id or verdict.label == Verdict.Label.UNCHECKED:
        return None
    if verdict.basis == Basis.MODEL:
        content = item.suggestion.content if item and item.suggestion else {}
        return float(content.get("contribution", 0))
    # A reviewer may rule on a claim without rating any passage.
    ratings = item.resolution["ratings"] if item and item.resolution else []
    if verdict.label == Verdict.Label.SUPPORTED:
        return -CERTAIN * max(1, sum(each["score"] > SUPPORTED_ABOVE for each in ratings))
    if verdict.reason == Verdict.Reason.CONTRADICTED:
        return CERTAIN * max(1, sum(each["contradicts"] for each in ratings))
    return 0.0
