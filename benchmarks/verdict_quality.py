"""Print the figures in docs/quality.md: contradiction, flags, claim strength and confidence."""

import json
from collections.abc import Sequence

from benchmarks.shelf import Shelf, print_table
from ml.datasets.science import scifact_abstracts
from ml.datasets.sentences import conclusions
from ml.evaluation import measure
from ml.evaluation.confidence import Decided, calibration_error, coverage
from ml.evaluation.labels import measure_outcomes
from ml.evaluation.product import evaluate_product
from ml.judging.cited import Panel, judge_cited
from ml.judging.records import CitedClaim, Judgement
from ml.records import (
    LABELS,
    REFUTES,
    STANCE,
    STRENGTH,
    SUPPORT,
    SUPPORTS,
    SupportExample,
    SupportPrediction,
)
from ml.verdicts import CONTRADICTED, SUPPORTED, UNSUPPORTED

SHIFTS = ("downplays", "same", "exaggerates")


def beyond_belief(shelf: Shelf, panel: Panel) -> dict[str, object]:
    figures = evaluate_product(shelf.examples("beyond_belief", SUPPORT), panel)
    product = figures["product"]
    print_table(
        ["Beyond Belief", "Accuracy", "Wrong citations rejected"],
        [
            ["The paper's rule", figures["paper_accuracy"], ""],
            ["The verifier alone", figures["accuracy"], figures["wrong_citations_rejected"]],
            ["The product", product["accuracy"], product["wrong_citations_rejected"]],
        ],
    )
    print_table(
        ["Flag", f"Fires on, of {product['supported_claims']} supported claims"],
        sorted(product["flags_on_supported_claims"].items()),
    )
    print(f"Calibration error on Beyond Belief: {product['calibration_error']:.3f}\n")
    title = "Beyond Belief: health news"
    return {"title": title, "claims": figures["examples"], "points": product["coverage"]}


def scifact(shelf: Shelf, panel: Panel) -> dict[str, object]:
    verdicts = {SUPPORTS: SUPPORTED, REFUTES: UNSUPPORTED}
    pairs = [it for it in scifact_abstracts(shelf.split, shelf.data) if it.stance in verdicts]
    alone = panel.support([SupportExample(it.claim, it.sentences) for it in pairs])
    judged = judge_cited([CitedClaim(it.claim, it.sentences) for it in pairs], panel)

    def shares(found: Sequence[Judgement | SupportPrediction]) -> list[str]:
        said = [
            (pair.stance, it.reason or it.verdict) for pair, it in zip(pairs, found, strict=True)
        ]
        cells = []
        for stance, outcome in (
            (REFUTES, SUPPORTED),
            (SUPPORTS, SUPPORTED),
            (REFUTES, CONTRADICTED),
            (SUPPORTS, CONTRADICTED),
        ):
            count, total = said.count((stance, outcome)), sum(it.stance == stance for it in pairs)
            cells.append(f"{count / total:.1%} ({count} of {total})")
        return cells

    print_table(
        [
            "SciFact",
            "Contradicted, said `supported`",
            "Supported, said `supported`",
            "Contradicted, said `contradicted`",
            "Supported, said `contradicted`",
        ],
        [["The verifier alone", *shares(alone)], ["The product", *shares(judged)]],
    )
    decisions = [
        Decided(found.confidence, found.verdict == verdicts[pair.stance])
        for pair, found in zip(pairs, judged, strict=True)
    ]
    print(f"Calibration error on SciFact: {calibration_error(decisions):.3f}\n")
    title = "SciFact: claims that an abstract supports or contradicts"
    return {"title": title, "claims": len(pairs), "points": coverage(decisions)}


def exaggeration(shelf: Shelf, panel: Panel) -> None:
    def shift(press: str | None, abstract: str | None) -> str:
        first, second = (LABELS[STRENGTH].index(label) for label in (press, abstract))
        return SHIFTS[1 + (first > second) - (first < second)]

    pairs = conclusions(shelf.split, shelf.data)
    examples = [example for pair in pairs for example in pair]
    found = panel.strength(examples)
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
    shelf = Shelf.from_command_line(__doc__)
    panel = Panel(*map(shelf.starter, (SUPPORT, STANCE, STRENGTH)))
    curves = [beyond_belief(shelf, panel), scifact(shelf, panel)]
    exaggeration(shelf, panel)
    # The app's Confidence page plots this file, from ml/starters.
    (shelf.work / "coverage.json").write_text(json.dumps(curves) + "\n")
