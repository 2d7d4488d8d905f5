"""How much of a story's reporting was checked. Sentences are counted, and not claims."""

from dataclasses import dataclass
from typing import TypedDict

from django.db.models import Case, Count, Min, Q, QuerySet, When

from annotations.models import Verdict
from corpus.files.problems import counted
from corpus.models import WITH_CITED, WITH_STORY, Article

Reason = Verdict.Reason

# A sentence with several verdicts counts under the first of these that it has.
_STANDINGS = {
    "checked": ~Q(label=Verdict.Label.UNCHECKED),
    "pending": Q(reason=Reason.PENDING),
    "unreadable": Q(reason=Reason.LANGUAGE),
    "no_paper": Q(is_current=True),
}
_IN_WORDS = {
    "checked": "checked",
    "no_paper": "with no paper",
    "unreadable": "not in English",
    "pending": "still being checked",
}
CITING_ONLY = "Only sentences that cite a paper were looked at, and not the whole story."


class CoverageRecord(TypedDict):
    summary: str
    sentences: int
    checked: int
    no_paper: int
    unreadable: int
    pending: int
    whole_story: bool


@dataclass(frozen=True)
class Coverage:
    checked: int
    no_paper: int
    unreadable: int
    pending: int
    # Sentences that cite nothing themselves were looked at too.
    whole_story: bool

    @property
    def sentences(self) -> int:
        return self.checked + self.no_paper + self.unreadable + self.pending

    @property
    def summary(self) -> str:
        verb = "reports" if self.sentences == 1 else "report"
        said = f"{counted(self.sentences, 'sentence')} {verb} research"
        counts = ((getattr(self, name), words) for name, words in _IN_WORDS.items())
        parts = [f"{count:,} {words}" for count, words in counts if count or words == "checked"]
        return f"{said}: {', '.join(parts)}" if self.sentences else said

    def __str__(self) -> str:
        return f"{self.summary}." if self.whole_story else f"{self.summary}. {CITING_ONLY}"

    def as_record(self) -> CoverageRecord:
        return {
            "summary": self.summary,
            "sentences": self.sentences,
            "checked": self.checked,
            "no_paper": self.no_paper,
            "unreadable": self.unreadable,
            "pending": self.pending,
            "whole_story": self.whole_story,
        }


def coverage_of(*articles: Article) -> Coverage | None:
    """None if only claims that cite nothing were checked, or newer versions took their place."""
    return coverage_in(Article.objects.filter(pk__in=[article.pk for article in articles]))


def coverage_in(articles: QuerySet[Article]) -> Coverage | None:
    checked = articles.filter(claims__in=WITH_CITED, replaced_by=None)
    scopes = set(checked.values_list("claims", flat=True).distinct())
    if not scopes:
        return None
    reporting = Verdict.objects.filter(
        sentence__article__in=articles, is_current=True, citation__isnull=False
    ).exclude(reason=Reason.NO_CLAIM)
    standing = Min(Case(*(When(it, then=rank) for rank, it in enumerate(_STANDINGS.values()))))
    counts = (
        reporting.values("sentence")
        .annotate(standing=standing)
        .aggregate(
            **{name: Count("standing", filter=Q(standing=n)) for n, name in enumerate(_STANDINGS)}
        )
    )
    return Coverage(**counts, whole_story=scopes <= set(WITH_STORY))
