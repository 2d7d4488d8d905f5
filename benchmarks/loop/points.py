"""The finished points of a replay, as a file, as tables and as a plot."""

import json
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import PercentFormatter

from benchmarks.shelf import print_table
from ml.records import JUDGE, SPANS

ORDERS = {"age": "Oldest first", "uncertainty": "Least sure first"}
STYLES = {"age": "#1f4e79", "uncertainty": "#c97a12"}
OF_THE_RUN = {"p_value": "p, against no answers", "passes_gate": "Gate", "seconds": "CPU-seconds"}
COLUMNS = {
    JUDGE: {
        "accuracy": "Verdicts right",
        "true_supported": "True claims supported",
        "false_supported": "Other claims supported",
        "twins_true": "Faithful twins supported",
        "twins_false": "Near misses supported",
        "trusted": "Right, of those that skip review",
    },
    SPANS: {"strict_f1": "Strict F1", "relaxed_f1": "Relaxed F1"},
}
PLOTTED = {JUDGE: ("accuracy", "true_supported", "false_supported"), SPANS: (*COLUMNS[SPANS],)}
TITLES = {
    "climate": "The judge, on CLIMATE-FEVER",
    "citations": "The judge, on Citation-Integrity",
    "spans": "The extractor, on Citation-Integrity",
}


class Points:
    def __init__(self, work: Path) -> None:
        self.file = work / "points.json"
        # By replay: its task, the model that it started from, and figures by order and size.
        self.replays = json.loads(self.file.read_bytes()) if self.file.exists() else {}

    def begin(self, name: str, task: str, origin: str) -> None:
        """Forget the points that started from another model."""
        if self.replays.get(name, {}).get("origin") != origin:
            self.replays[name] = {"task": task, "origin": origin, **{order: {} for order in ORDERS}}

    def has(self, name: str, order: str, size: int) -> bool:
        return str(size) in self.replays[name][order]

    def add(self, name: str, order: str, size: int, figures: dict[str, Any]) -> None:
        self.replays[name][order][str(size)] = figures
        draft = self.file.with_suffix(".partial")
        draft.write_text(json.dumps(self.replays, indent=2))
        draft.replace(self.file)

    def print_tables(self) -> None:
        for name, replay in self.replays.items():
            columns = COLUMNS[replay["task"]] | OF_THE_RUN
            rows = [
                [title, size, *(figures.get(key, "") for key in columns)]
                for order, title in ORDERS.items()
                for size, figures in replay[order].items()
            ]
            print_table([TITLES[name], "Answers", *columns.values()], rows)

    def plot(self) -> None:
        names = [name for name in TITLES if name in self.replays]
        figure = Figure(figsize=(9.5, 2.7 * len(names)), layout="constrained")
        for name, [row] in zip(names, figure.subfigures(len(names), squeeze=False), strict=True):
            row.suptitle(TITLES[name], fontweight="bold")
            _draw(row, self.replays[name])
        figure.axes[0].legend(frameon=False)
        figure.savefig(self.file.with_name("loop.png"), dpi=100)


def _draw(row: SubFigure, replay: dict[str, Any]) -> None:
    task = replay["task"]
    for key, axes in zip(PLOTTED[task], row.subplots(1, len(PLOTTED[task])), strict=True):
        for order, title in ORDERS.items():
            values = [figures[key] for figures in replay[order].values()]
            line = "o-" if order == "age" else "s--"
            axes.plot(list(replay[order]), values, line, color=STYLES[order], label=title)
        axes.set_title(COLUMNS[task][key], fontsize=10)
        axes.set(xlabel="Answers", ylim=(0, 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
