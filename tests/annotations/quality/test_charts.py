import pytest
from django.template.loader import render_to_string

from annotations.quality.charts import bar_chart, line_chart
from annotations.quality.plots import MOST_DATES, progress_plot


def test_bars_are_in_proportion_and_stand_side_by_side():
    chart = bar_chart("Scores", "Score", ["1", "2"], {"People": [10, 5], "Model": [0, 2]})
    people, model = (series.points for series in chart.series)
    assert [(bar.y, bar.height) for bar in people] == [(0, 100), (50, 50)]
    assert model[0].x == people[0].x + chart.bar_width
    assert chart.rows == [("1", ["10", "0"]), ("2", ["5", "2"])]


@pytest.mark.parametrize(
    ("highest", "style", "labels"),
    [
        (0, ",.0f", ["0", "1"]),
        (2, ",.0f", ["0", "1", "2"]),
        (1234, ",.0f", ["0", "500", "1,000", "1,500"]),
        (0.55, ".0%", ["0%", "20%", "40%", "60%"]),
        (0.031, ".2f", ["0.00", "0.01", "0.02", "0.03", "0.04"]),
    ],
)
def test_the_axis_has_round_and_distinct_labels(highest, style, labels):
    chart = line_chart("Loss", "Epoch", ["1"], {"Training": [highest]}, style=style)
    assert [tick.label for tick in chart.y_ticks] == labels


def test_names_stay_text_in_a_chart():
    chart = bar_chart("<i>", "<i>", ["<i>"], {"<i>": [1]})
    html = render_to_string("quality/chart.html", {"chart": chart})
    assert "<i>" not in html
    assert "&lt;i&gt;" in html


def day(date, answers, settled):
    return {"date": date, "answers": answers, "settled": settled}


def test_progress_starts_at_zero_and_stays_level_on_idle_days():
    assert progress_plot([day("2025-03-01", 4, 1), day("2025-03-03", 2, 2)]).rows == [
        ("28 Feb", ["0", "0"]),
        ("1 Mar", ["4", "1"]),
        ("2 Mar", ["4", "1"]),
        ("3 Mar", ["6", "3"]),
    ]


def test_years_of_progress_are_thinned_but_end_at_the_total():
    rows = progress_plot([day("2019-01-07", 4, 1), day("2025-03-03", 2, 2)]).rows
    assert len(rows) <= MOST_DATES + 1
    assert (rows[0][1], rows[-1]) == (["0", "0"], ("3 Mar 2025", ["6", "3"]))
