from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count, QuerySet

from annotations.models import Evidence, Verdict
from corpus.models import Article, Project
from verification.reports.article import verdicts_of
from verification.reports.article_verdict import ArticleVerdict, article_verdict
from verification.reports.coverage import Coverage, coverage_in, coverage_of
from verification.reports.filters import VerdictFilter
from verification.reports.findings import Finding, finding
from verification.reports.references import Listed, listed_references
from verification.reports.sign_off import SignOff, sign_off
from verification.reports.wording import CAVEAT, CAVEAT_ON_ABSTRACTS


@dataclass(frozen=True)
class Story:
    """One of several files that were checked together: its article, or why it has none."""

    source: str
    article: Article | None = None
    error: str = ""

    @cached_property
    def report(self) -> "Report | None":
        return report_on(self.article) if self.article else None

    @property
    def sign_off(self) -> SignOff | None:
        return self.report.sign_off if self.report else None

    @property
    def summary(self) -> str:
        outcome = self.sign_off.summary if self.sign_off else f"Not checked. {self.error}"
        return f"{self.source}: {outcome}"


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
    # Of a report on one article. It speaks of all its claims, whatever the filters leave out.
    sign_off: SignOff | None = None
    # Of a report on several files.
    stories: Sequence[Story] = ()
    # Of all its articles, whatever the filters leave out.
    coverage: Coverage | None = None
    # Of a report on one article.
    article: Article | None = None

    @cached_property
    def articles(self) -> list[Article]:
        """Those that it was asked for, or else those that have a claim in it."""
        if self.article or self.stories:
            return list(filter(None, [self.article, *(story.article for story in self.stories)]))
        with_claims = self.verdicts.order_by().values("sentence__article")
        return list(Article.objects.filter(pk__in=with_claims).order_by("pk"))

    @cached_property
    def references(self) -> list[Listed]:
        return listed_references(self.article) if self.article else []

    @cached_property
    def caveat(self) -> str:
        from_bodies = Evidence.objects.filter(item__abstract__isnull=False, passage__abstract=None)
        read_more = from_bodies.filter(item__in=self.verdicts.order_by().values("item")).exists()
        return CAVEAT if read_more else CAVEAT_ON_ABSTRACTS

    @property
    def sign_off_lines(self) -> list[str]:
        return [self.sign_off.summary] if self.sign_off else [it.summary for it in self.stories]

    @property
    def coverage_lines(self) -> list[str]:
        return [str(self.coverage)] if self.coverage else []

    def findings(self) -> Iterator[Finding]:
        return map(finding, self.verdicts.iterator(chunk_size=500))

    def counts(self) -> dict[str, int]:
        counted = dict(self.verdicts.order_by().values_list("label").annotate(Count("pk")))
        return {label: counted.get(label, 0) for label in Verdict.Label.values}

    def summary(self) -> str:
        return ", ".join(f"{count} {label}" for label, count in self.counts().items())


def report_on(article: Article) -> Report:
    return Report(
        str(article),
        verdicts_of(article),
        article_verdict=article_verdict(article),
        sign_off=sign_off(article),
        article=article,
        coverage=coverage_of(article),
    )


def filtered_report(project: Project, chosen: VerdictFilter, site: str) -> Report:
    """`chosen` is valid. A report on one article has its sign-off and its verdict too."""
    article_id = chosen.form.cleaned_data["article"]
    article = project.articles.filter(pk=article_id).first() if article_id else None
    whole, signed = (article_verdict(article), sign_off(article)) if article else (None, None)
    filters, verdicts = chosen.in_words(), chosen.qs
    if article and article.replaced_by_id:
        # None of its verdicts is current, and it must not pass for a story with no faults.
        verdicts = VerdictFilter(chosen.data, verdicts_of(article)).qs
    # A selection of claims from many articles covers nothing in particular.
    coverage = None if filters else coverage_in(project.articles.all())
    if article:
        coverage = coverage_of(article)
    return Report(
        project.name, verdicts, filters, site, whole, signed, coverage=coverage, article=article
    )
