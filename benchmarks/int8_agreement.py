"""Print how many of each starter's verdicts change when it is served with 8-bit weights.

The starters are tried on dev data, which gives the counts in their cards; the judge's has none.
`--split` chooses the claims for the product's verdict.
"""

from dataclasses import replace
from typing import Any

from benchmarks.shelf import Shelf, print_table
from ml.cards import read_card, starter_folder
from ml.datasets.science import scifact_abstracts
from ml.int8.agreement import Agreement
from ml.judging.cited import Panel, judge_cited
from ml.judging.records import CitedClaim
from ml.records import (
    CHECKWORTHY,
    JUDGE,
    SELECTION,
    SPANS,
    STANCE,
    STRENGTH,
    SUPPORT,
    SupportExample,
)

DATASETS = {
    SPANS: "beyond_belief",
    SUPPORT: "beyond_belief",
    STANCE: "climate_fever",
    STRENGTH: "causal_strength",
    CHECKWORTHY: "claimbuster",
    SELECTION: "climate_fever",
    # It learnt from 8-bit readings, and a GPU serves it in full precision.
    JUDGE: "check_covid",
}


def held_out(task: str, shelf: Shelf) -> list[Any]:
    examples = shelf.examples(DATASETS[task], task)
    if task == SUPPORT:  # Beyond Belief has too few claims to tell 1% from 3%.
        cited = scifact_abstracts(shelf.split, shelf.data)
        examples += [SupportExample(it.claim, it.sentences) for it in cited if it.rationales]
    return examples


def of_starter(task: str, shelf: Shelf) -> Agreement:
    examples, folder = held_out(task, shelf), starter_folder(task)
    if not read_card(folder).int8.allows_int8:
        raise SystemExit(f"The {task} starter is served in full precision, so nothing changes.")
    return Agreement.between(*(shelf.predictor(folder, int8=it)(examples) for it in (False, True)))


def of_product(shelf: Shelf) -> Agreement:
    claims = [CitedClaim(it.claim, it.passages) for it in held_out(SUPPORT, shelf)]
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
    found = {f"`{task}`": of_starter(task, replace(shelf, split="dev")) for task in DATASETS}
    found["The product's verdict"] = of_product(shelf)
    print_table(
        ["Model", "Verdicts", "Changed", "Share"],
        [
            [name, it.verdicts, it.changed, f"{it.changed / it.verdicts:.1%}"]
            for name, it in found.items()
        ],
    )
