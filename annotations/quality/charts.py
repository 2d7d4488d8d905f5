"""Bar and line charts for any page.

    {% include "quality/chart.html" with chart=chart %}, and link css/charts.css.

Positions are percentages of the plot, so that it fits any width while its text keeps its size.
The template also gives the values as a table, for those who cannot see the drawing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import NamedTuple

# Up to three series by name, each with a value for every label. No value is negative.
Values = Mapping[str, Sequence[float]]

BAR_GROUP_WIDTH = 0.76
MOST_LINE_LABELS = 4


class Tick(NamedTuple):
    at: float
    label: str


class Point(NamedTuple):
    x: float
    y: float
    height: float
    caption: str


class Series(NamedTuple):
    name: str
    points: list[Point]


@dataclass
class Chart:
    title: str
    x_title: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    series: list[Series]
    rows: list[tuple[str, list[str]]]
    bar_width: float  # Zero in a line chart.


def bar_chart(
    title: str, x_title: str, labels: Sequence[str], values: Values, *, style: str = ",.0f"
) -> Chart:
    """A group of bars for each label. `style` is the format specification of the values."""
    slot = 100 / len(labels)
    width = slot * BAR_GROUP_WIDTH / len(values)
    centres = [slot * (index + 0.5) for index in range(len(labels))]
    return _chart(title, x_title, labels, values, style, centres, range(len(labels)), width)


def line_chart(
    title: str, x_title: str, labels: Sequence[str], values: Values, *, style: str = ",.0f"
) -> Chart:
    """A line for each series, over evenly spaced labels."""
    last = max(len(labels) - 1, 1)
    centres = [100 * index / last for index in range(len(labels))]
    labelled = range(len(labels) - 1, -1, -ceil(last / (MOST_LINE_LABELS - 1)))
    return _chart(title, x_title, labels, values, style, centres, labelled, 0)


def _chart(
    title: str,
    x_title: str,
    labels: Sequence[str],
    values: Values,
    style: str,
    centres: Sequence[float],
    labelled: Sequence[int],
    bar_width: float,
) -> Chart:
    levels = _levels(max(max(series) for series in values.values()), style)
    top = levels[-1]
    series = []
    for number, (name, numbers) in enumerate(values.items()):
        shift = (number - len(values) / 2) * bar_width
        points = [
            Point(
                x=round(centre + shift, 2),
                y=round(100 - 100 * value / top, 2),
                height=round(100 * value / top, 2),
                caption=f"{name}, {label}: {value:{style}}",
            )
            for label, centre, value in zip(labels, centres, numbers, strict=True)
        ]
        series.append(Series(name, points))
    return Chart(
        title=title,
        x_title=x_title,
        x_ticks=[Tick(round(centres[index], 2), labels[index]) for index in labelled],
        y_ticks=[Tick(round(100 - 100 * level / top, 2), format(level, style)) for level in levels],
        series=series,
        rows=[
            (label, [format(numbers[index], style) for numbers in values.values()])
            for index, label in enumerate(labels)
        ],
        bar_width=round(bar_width, 2),
    )


def _levels(highest: float, style: str) -> list[float]:
    """Round heights for the grid lines, from zero, and no finer than `style` can show."""
    highest = highest or 1
    magnitude = 10.0 ** floor(log10(highest / 5))
    steps = (factor * magnitude * 10**power for power in range(20) for factor in (1, 2, 5))
    step = next(
        (
            step
            for step in steps
            if step >= highest / 5 and f"{step / 1.5:{style}}" != f"{0:{style}}"
        ),
        highest,
    )
    return [step * index for index in range(ceil(round(highest / step, 9)) + 1)]
