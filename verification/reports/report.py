from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from annotations.models import Verdict
from corpus.models import Project
from verification.reports.article_verdict import ArticleVerdict, article_verdict
from verification.reports.filters import VerdictFilter
from verification.reports.findings import Finding, finding


@dataclass(frozen=True)
class Report:
    title: str
    verdicts: QuerySet[Verdict]
    # The filters in words, so that a reader knows what was left out.
    filters: Sequence[str] = ()
    # The address of this installation, with no slash at its end.
    site: str = ""
    # Of a report on one article that has uncited claims.
    article_verdict: ArticleVerdict | None = None

    def findings(self) -> Iterator[Finding]:
        return map(finding, self.verdicts.iterator(chunk_size=500))

    def counts(self) -> dict[str, int]:
        counted = dict(self.verdicts.order_by().values_list("label").annotate(Count("pk")))
        return {label: counted.get(label, 0) for label in Verdict.Label.values}

    def summary(self) -> str:
        return ", ".join(f"{count} {label}" for label, count in self.counts().items())


def filtered_report(project: Project, chosen: VerdictFilter, site: str) -> Report:
    """`chosen` is valid. A report on one article has that article's verdict too."""
    article_id = chosen.form.cleaned_data["article"]
    article = project.articles.filter(pk=article_id).first() if article_id else None
    whole = article_verdict(article) if article else None
    return Report(project.name, chosen.qs, chosen.in_words(), site, whole)
