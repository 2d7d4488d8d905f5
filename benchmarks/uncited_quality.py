"""Print the figures of each stage for claims that cite nothing, as docs/quality.md gives them."""

from collections.abc import Sequence
from statistics import fmean

from benchmarks.evidence import retrieve, select
from benchmarks.shelf import Shelf, print_table, with_interval
from ml.evaluation import measure
from ml.evaluation.labels import Outcome, measure_outcomes
from ml.records import CHECKWORTHY, LABELS, SELECTION, STANCE, EvidenceExample
from ml.voting import DISPUTED_LABEL, four_way_label, majority_label


def macro_f1(
    claims: Sequence[EvidenceExample], read: Sequence[EvidenceExample], shelf: Shelf
) -> str:
    def figure(outcomes: Sequence[Outcome]) -> float:
        return measure_outcomes(outcomes, LABELS[STANCE])["macro_f1"]

    outcomes = [
        (four_way_label(claim.labels), majority_label(found.labels))
        for claim, found in zip(claims, shelf.starter(STANCE)(read), strict=True)
    ]
    return with_interval(figure, outcomes)


def figures(task: str, dataset: str, shelf: Shelf) -> dict[str, float]:
    examples = shelf.examples(dataset, task)
    return measure(task, examples, shelf.starter(task)(examples))


if __name__ == "__main__":
    shelf = Shelf.from_command_line(__doc__)
    claims = shelf.examples("climate_fever", STANCE)
    claims = [claim for claim in claims if four_way_label(claim.labels) != DISPUTED_LABEL]
    retrieved = retrieve([claim.claim for claim in claims], shelf)
    recall = fmean(
        passage in found.passages
        for claim, found in zip(claims, retrieved, strict=True)
        for passage in claim.passages
    )
    detection = figures(CHECKWORTHY, "claimbuster", shelf)
    at_threshold = (detection[f"{name}_at_threshold"] for name in ("f1", "precision", "recall"))
    print_table(
        ["Stage", "Figure", "Measured"],
        [
            ["Detection", "F1 of the check-worthy class, above 0.5", detection["f1"]],
            [
                "",
                "F1, precision and recall above 0.9",
                ", ".join(f"{it:.3f}" for it in at_threshold),
            ],
            ["Retrieval", "Recall at 10 of the given sentences", recall],
            ["Selection", "F1", figures(SELECTION, "climate_fever", shelf)["f1"]],
            ["Label", "Macro F1, on the given sentences", macro_f1(claims, claims, shelf)],
            [
                "",
                "Macro F1, on retrieved evidence",
                macro_f1(claims, select(retrieved, shelf), shelf),
            ],
        ],
    )
