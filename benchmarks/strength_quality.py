"""Print the strength classifier's figures in docs/quality.md."""

from benchmarks.shelf import Shelf, print_table
from ml.datasets.sentences import conclusions
from ml.evaluation import measure
from ml.evaluation.labels import measure_outcomes
from ml.records import LABELS, STRENGTH

SHIFTS = ("downplays", "same", "exaggerates")


def exaggeration(shelf: Shelf) -> None:
    def shift(press: str | None, abstract: str | None) -> str:
        first, second = (LABELS[STRENGTH].index(label) for label in (press, abstract))
        return SHIFTS[1 + (first > second) - (first < second)]

    pairs = conclusions(shelf.split, shelf.data)
    examples = [example for pair in pairs for example in pair]
    found = shelf.starter(STRENGTH)(examples)
    outcomes = [
        (shift(press.label, abstract.label), shift(first.label, second.label))
        for (press, abstract), first, second in zip(pairs, found[::2], found[1::2], strict=True)
    ]
    print_table(
        ["Exaggeration", "Macro F1"],
        [
            ["The strength of each sentence", measure(STRENGTH, examples, found)["macro_f1"]],
            ["Exaggerates, same or downplays", measure_outcomes(outcomes, SHIFTS)["macro_f1"]],
        ],
    )


if __name__ == "__main__":
    exaggeration(Shelf.from_command_line(__doc__))
