"""One article's report with the article verdict added, as `verify` prints it."""

from collections.abc import Iterable

from corpus.models import Article
from verification.reports.article import verdicts_of
from verification.reports.article_verdict import article_verdict
from verification.reports.formats import for_a_pipe
from verification.reports.report import Report


def article_report(article: Article, format_name: str) -> Iterable[bytes]:
    report = Report(str(article), verdicts_of(article), article_verdict=article_verdict(article))
    return for_a_pipe(report, format_name)
