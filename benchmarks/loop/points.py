"""The finished points of a replay, as a file, as tables and as a plot."""

import json
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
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
        "false_supported": "False claims supported",
        "twins_true": "Faithful twins supported",
        "twins_false": "Near misses supported",
        "trusted": "Right, of those that skip review",
    },
    SPANS: {"strict_f1": "Strict F1", "relaxed_f1": "Relaxed F1"},
}
PLOTTED = {JUDGE: ("accuracy", "true_supported", "false_supported"), SPANS: ("strict_f1",)}
MODELS = {JUDGE: "Judge", SPANS: "Extractor"}


class Points:
    def __init__(self, work: Path) -> None:
        self.file = work / "points.json"
        # By task: the model that it started from, and by order and size, the figures.
        self.halves = json.loads(self.file.read_bytes()) if self.file.exists() else {}

    def begin(self, task: str, origin: str) -> None:
        """Forget the points that started from another model."""
        if self.halves.get(task, {}).get("origin") != origin:
            self.halves[task] = {"origin": origin, **{order: {} for order in ORDERS}}

    def has(self, task: str, order: str, size: int) -> bool:
        return str(size) in self.halves[task][order]

    def add(self, task: str, order: str, size: int, figures: dict[str, Any]) -> None:
        self.halves[task][order][str(size)] = figures
        draft = self.file.with_suffix(".partial")
        draft.write_text(json.dumps(self.halves, indent=2))
        draft.replace(self.file)

    def print_tables(self) -> None:
        for task, half in self.halves.items():
            columns = COLUMNS[task] | OF_THE_RUN
            rows = [
                [title, size, *(figures.get(name, "") for name in columns)]
                for order, title in ORDERS.items()
                for size, figures in half[order].items()
            ]
            print_table([half["origin"], "Answers", *columns.values()], rows)

    def plot(self) -> None:
        panels = [(task, name) for task in PLOTTED if task in self.halves for name in PLOTTED[task]]
        figure = Figure(figsize=(3.3 * len(panels), 3.2), layout="constrained")
        [row] = figure.subplots(1, len(panels), sharey=True, squeeze=False)
        for axes, (task, name) in zip(row, panels, strict=True):
            for order, title in ORDERS.items():
                points = self.halves[task][order]
                values = [figures[name] for figures in points.values()]
                line = "o-" if order == "age" else "s--"
                axes.plot(list(points), values, line, color=STYLES[order], label=title)
            axes.set_title(f"{MODELS[task]}: {COLUMNS[task][name]}", fontsize=10)
            axes.set(xlabel="Answers", ylim=(0, 1))
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(axis="y", alpha=0.3)
        row[0].legend(frameon=False)
        figure.savefig(self.file.with_name("loop.png"), dpi=110)
