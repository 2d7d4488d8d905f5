"""The verdicts of a report, by publisher and over time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet

from annotations.models import Verdict
from annotations.quality.charts import Chart, line_chart
from verification.reports.filters import ARTICLE_DATE

PLOTTED = (Verdict.Label.UNSUPPORTED, Verdict.Label.UNCERTAIN, Verdict.Label.SUPPORTED)
MOST_PUBLISHERS = 8
MOST_PERIODS = 62


class Unit(NamedTuple):
    name: str
    # The number of the period that holds a day, and the name of the period with a number.
    period_of: Callable[[date], int]
    label_of: Callable[[int], str]


DAY = Unit("Day", date.toordinal, lambda number: f"{date.fromordinal(number):%d %b}".lstrip("0"))
MONTH = Unit(
    "Month",
    lambda day: day.year * 12 + day.month - 1,
    lambda number: f"{date(number // 12, number % 12 + 1, 1):%b %Y}",
)
YEAR = Unit("Year", lambda day: day.year, str)


@dataclass(frozen=True)
class PublisherBar:
    name: str
    counts: Counter[str]
    longest: int

    @property
    def parts(self) -> Iterator[tuple[str, int, float, float]]:
        """Each verdict with its count, and its start and width in per cent of the longest bar."""
        start = 0.0
        for label in PLOTTED:
            width = 100 * self.counts[label] / self.longest
            yield label.value, self.counts[label], round(start, 2), round(width, 2)
            start += width


def by_publisher(verdicts: QuerySet[Verdict]) -> dict[str, Counter[str]]:
    """The most unsupported first."""
    counts = _counted(verdicts, "sentence__article__publisher")
    worst = sorted(counts, key=lambda name: ([-counts[name][it] for it in PLOTTED], name))
    return {name: counts[name] for name in worst}


def by_date(verdicts: QuerySet[Verdict]) -> dict[date, Counter[str]]:
    return dict(sorted(_counted(verdicts, ARTICLE_DATE).items()))


def publisher_bars(publishers: Sequence[tuple[str, Mapping[str, int]]]) -> list[PublisherBar]:
    longest = max((sum(counts.values()) for _, counts in publishers), default=0)
    return [PublisherBar(name, Counter(counts), longest) for name, counts in publishers]


def time_plot(days: Mapping[date, Mapping[str, int]]) -> Chart | None:
    """None until the articles span more than a day."""
    if len(days) < 2:
        return None
    for unit in (DAY, MONTH, YEAR):
        periods = range(unit.period_of(min(days)), unit.period_of(max(days)) + 1)
        if len(periods) <= MOST_PERIODS:
            break
    totals: dict[int, Counter[str]] = defaultdict(Counter)
    for day, counts in days.items():
        totals[unit.period_of(day)].update(counts)
    series = {str(it.label): [totals[period][it] for period in periods] for it in PLOTTED}
    labels = [unit.label_of(period) for period in periods]
    return line_chart("Over time", f"{unit.name} of the article", labels, series)


def _counted(verdicts: QuerySet[Verdict], by: Any) -> dict[Any, Counter[str]]:
    counts: dict[Any, Counter[str]] = defaultdict(Counter)
    checked = verdicts.filter(label__in=PLOTTED).order_by()
    for key, label, count in checked.values_list(by, "label").annotate(Count("pk")):
        counts[key][label] = count
    return counts
