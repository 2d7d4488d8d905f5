"""Print how many of each starter's verdicts change when it is served with 8-bit weights.

With `--split dev`, these are the counts in the starters' cards.
"""

from benchmarks.shelf import Shelf, print_table
from ml.cards import starter_folder
from ml.int8.agreement import Agreement
from ml.judging.cited import Panel, judge_cited
from ml.judging.records import CitedClaim
from ml.records import CHECKWORTHY, SELECTION, SPANS, STANCE, STRENGTH, SUPPORT

DATASETS = {
    SPANS: "beyond_belief",
    SUPPORT: "beyond_belief",
    STANCE: "climate_fever",
    STRENGTH: "exaggeration",
    CHECKWORTHY: "claimbuster",
    SELECTION: "climate_fever",
}


def of_starter(task: str, shelf: Shelf) -> Agreement:
    examples, folder = shelf.examples(DATASETS[task], task), starter_folder(task)
    return Agreement.between(*(shelf.predictor(folder, int8=it)(examples) for it in (False, True)))


def of_product(shelf: Shelf) -> Agreement:
    claims = [CitedClaim(it.claim, it.passages) for it in shelf.examples("beyond_belief", SUPPORT)]
    folders = list(map(starter_folder, (SUPPORT, STANCE, STRENGTH)))
    full, int8 = (
        judge_cited(claims, Panel(*(shelf.predictor(folder, int8=it) for folder in folders)))
        for it in (False, True)
    )
    return Agreement(
        len(claims), sum(a.verdict != b.verdict for a, b in zip(full, int8, strict=True))
    )


if __name__ == "__main__":
    shelf = Shelf.from_command_line(__doc__)
    found = {f"`{task}`": of_starter(task, shelf) for task in DATASETS}
    found["The product's verdict"] = of_product(shelf)
    print_table(
        ["Model", "Verdicts", "Changed", "Share"],
        [
            [name, it.verdicts, it.changed, f"{it.changed / it.verdicts:.1%}"]
            for name, it in found.items()
        ],
    )
