"""Print the comparison of stance training with and without UDA, as docs/quality.md gives it.

The unlabelled set is built by the paper's steps, from the statements of Luo, Card and Jurafsky
(2020) and the sentences of CLIMATE-FEVER's train split.
"""

import csv
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from benchmarks.evidence import retrieve, select
from benchmarks.shelf import Shelf, print_table, with_interval
from ml.datasets.formats import read_lines
from ml.evaluation.labels import Outcome, measure_outcomes, outcomes_of
from ml.recipes import RECIPES
from ml.records import (
    CHECKWORTHY,
    CHECKWORTHY_THRESHOLD,
    LABELS,
    REFUTES,
    STANCE,
    SUPPORTS,
    YES,
    ParaphrasedPair,
    SentenceExample,
)
from ml.translation import BackTranslator

DATASET = "climate_fever"
TRANSLATORS = "google-t5/t5-small", "google/flan-t5-base"
MAX_CLAIMS = 250
PASSAGES_A_CLAIM = 2
PLAIN = RECIPES["stance-tiny"]
AFTER_FEVER = replace(PLAIN, name="stance-tiny-fever", epochs=0)
ROWS = {
    "No in-domain training": AFTER_FEVER,
    "CLIMATE-FEVER": PLAIN,
    "CLIMATE-FEVER, UDA at ratio 8": RECIPES["stance-tiny-uda8"],
    "CLIMATE-FEVER, UDA at ratio 18": RECIPES["stance-tiny-uda18"],
}
COLUMNS = {
    "Precision": ("macro_precision", LABELS[STANCE]),
    "Macro F1": ("macro_f1", LABELS[STANCE]),
    "Macro F1 without NOT_ENOUGH_INFO": ("macro_f1", (SUPPORTS, REFUTES)),
}


def selected_pairs(shelf: Shelf) -> list[tuple[str, str]]:
    lines = read_lines(shelf.data / "gwsd" / "GWSD.tsv")
    texts = dict.fromkeys(row["sentence"] for row in csv.DictReader(lines, delimiter="\t"))
    scored = shelf.starter(CHECKWORTHY)([SentenceExample(text) for text in texts])
    claims = [
        text
        for text, found in zip(texts, scored, strict=True)
        if found.chances[YES] > CHECKWORTHY_THRESHOLD
    ]
    library = {text for it in shelf.examples(DATASET, STANCE, "train") for text in it.passages}
    return [
        (example.claim, passage)
        for example in select(retrieve(claims[:MAX_CLAIMS], shelf, library), shelf)
        for passage in example.passages[:PASSAGES_A_CLAIM]
    ]


def paraphrased(pairs: list[tuple[str, str]]) -> list[tuple[tuple[str, str], tuple[str, str]]]:
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    other = dict(zip(texts, BackTranslator(*TRANSLATORS).paraphrase(texts), strict=True))
    # These translators lose many sentences, so a pair is kept if either side came back.
    return [
        ((claim, passage), (other[claim] or claim, other[passage] or passage))
        for claim, passage in pairs
        if other[claim] or other[passage]
    ]


def unlabelled_set(shelf: Shelf) -> list[ParaphrasedPair]:
    file = shelf.work / "unlabelled.json"
    if not file.exists():
        file.write_text(json.dumps(paraphrased(selected_pairs(shelf))))
    return [ParaphrasedPair(*map(tuple, both)) for both in json.loads(file.read_text())]


def figure(name: str, labels: Sequence[str], outcomes: Sequence[Outcome]) -> float:
    return measure_outcomes(outcomes, labels)[name]


if __name__ == "__main__":
    shelf = Shelf.from_command_line(__doc__)
    unlabelled, claims, table = unlabelled_set(shelf), shelf.examples(DATASET, STANCE), []
    print(f"{len(unlabelled)} unlabelled pairs\n", flush=True)
    after_fever = shelf.model(AFTER_FEVER, DATASET)
    for title, recipe in ROWS.items():
        pairs = unlabelled if recipe.uda_ratio else []
        folder = shelf.model(recipe, DATASET, start_from=after_fever, unlabelled=pairs)
        both = zip(claims, shelf.predictor(folder)(claims), strict=True)
        outcomes = [outcome for pair in both for outcome in outcomes_of(STANCE, *pair)]
        cells = [with_interval(partial(figure, *column), outcomes) for column in COLUMNS.values()]
        table.append([title, *cells])
    print_table(["Training", *COLUMNS], table)
