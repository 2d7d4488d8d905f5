"""The dashboard's charts. Each is None while there is nothing to draw."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from itertools import pairwise
from math import ceil

from annotations.quality.activity import SCORES, SECONDS_EDGES, Timing
from annotations.quality.charts import Chart, bar_chart, line_chart
from annotations.quality.figures import Day

MOST_DATES = 60


def progress_plot(days: Sequence[Day]) -> Chart | None:
    if not days:
        return None
    first, last = (date.fromisoformat(day["date"]) for day in (days[0], days[-1]))
    length = (last - first).days + 1
    step = ceil(length / MOST_DATES)
    # Back from the last day to one before the first, so that the lines start at zero.
    dates = [last - timedelta(days=back) for back in reversed(range(0, length + step, step))]
    so_far = [[day for day in days if day["date"] <= until.isoformat()] for until in dates]
    return line_chart(
        "Progress over time",
        "Total by the end of the day",
        [
            f"{until.day} {until:%b %Y}" if length > 300 else f"{until.day} {until:%b}"
            for until in dates
        ],
        {
            "Answers": [sum(day["answers"] for day in past) for past in so_far],
            "Settled items": [sum(day["settled"] for day in past) for past in so_far],
        },
    )


def score_plot(title: str, counts: Mapping[str, Sequence[int]]) -> Chart | None:
    raters = {"People": counts["people"], "Model": counts["model"]}
    return _distribution(title, "Score", [str(score) for score in SCORES], raters)


def time_plot(title: str, timings: Mapping[str, Timing], groups: Mapping[str, str]) -> Chart | None:
    between = [f"{start}–{end}" for start, end in pairwise(SECONDS_EDGES)]
    labels = [f"<{SECONDS_EDGES[0]}", *between, f"{SECONDS_EDGES[-1]}+"]
    histograms = {name: timings[group]["histogram"] for group, name in groups.items()}
    return _distribution(title, "Seconds", labels, histograms)


def _distribution(
    title: str, x_title: str, labels: Sequence[str], counts: Mapping[str, Sequence[int]]
) -> Chart | None:
    """Shares, so that a small series can be compared with a large one."""
    shares = {
        f"{name} (n = {total:,})": [count / total for count in series]
        for name, series in counts.items()
        if (total := sum(series))
    }
    return bar_chart(title, x_title, labels, shares, style=".0%") if shares else None
