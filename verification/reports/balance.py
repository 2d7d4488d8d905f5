"""The article verdict's terms as bars on either side of zero."""

from collections.abc import Sequence
from dataclasses import dataclass

from verification.reports.article import Paragraph, numbers_of
from verification.reports.article_verdict import ArticleVerdict, Term


@dataclass(frozen=True)
class Bar:
    """`left` and `width` are percentages of the chart, whose middle is zero."""

    number: int
    term: Term
    left: float
    width: float


def bars(verdict: ArticleVerdict, paragraphs: Sequence[Paragraph]) -> list[Bar]:
    """One for each claim that counts either way, under the number that it has on the page."""
    numbers = numbers_of(paragraphs)
    largest = max(map(abs, verdict.contributions), default=0)
    drawn = []
    for term in verdict.terms:
        # A claim may have come in since the page was laid out.
        if term.contribution and term.verdict.pk in numbers:
            width = 50 * abs(term.contribution) / largest
            left = 50 if term.contribution > 0 else 50 - width
            drawn.append(Bar(numbers[term.verdict.pk], term, left, width))
    return drawn
