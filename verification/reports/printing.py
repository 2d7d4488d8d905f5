"""One article's report with the article verdict added, as `verify` prints it."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from textwrap import shorten, wrap

from corpus.files.writing import encoded
from corpus.models import Article
from verification.reports.article import verdicts_of
from verification.reports.article_verdict import ArticleVerdict, article_verdict
from verification.reports.formats import for_a_pipe, printable
from verification.reports.report import Report
from verification.templatetags.figures import weight


def article_report(article: Article, format_name: str) -> Iterable[bytes]:
    verdict = article_verdict(article)
    report = Report(str(article), verdicts_of(article), article_verdict=verdict)
    chunks = for_a_pipe(report, format_name)
    if format_name == "json":
        record = json.loads(b"".join(chunks)) | {"article_verdict": verdict and verdict.as_record()}
        return encoded([json.dumps(record, ensure_ascii=False), "\n"])
    if format_name == "text" and verdict:
        return chain(chunks, encoded(f"{printable(line)}\n" for line in _lines(verdict)))
    return chunks


def _lines(verdict: ArticleVerdict) -> Iterator[str]:
    yield ""
    yield from wrap(
        verdict.summary, 100, initial_indent="ARTICLE".ljust(13), subsequent_indent=" " * 13
    )
    for term in verdict.terms:
        if term.contribution:
            claim = shorten(str(term.verdict.claim), 87, placeholder="…")
            yield f"{weight(term.contribution):>11}  {claim}"
    total = weight(verdict.total)
    yield f"{total:>11}  in all. Below zero supports the article; above, it is refuted."
