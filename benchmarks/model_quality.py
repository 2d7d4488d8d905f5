"""Print the table of extractors and verifiers in docs/quality.md: published, and measured."""

import re
from typing import Any

from benchmarks.shelf import Shelf, print_table
from ml import datasets
from ml.evaluation import evaluate
from ml.recipes import RECIPES, Recipe
from ml.records import SPANS, SpanExample

DATASET = "beyond_belief"
SPLITS = ("train", "dev", "test")
COLUMNS = {
    "strict_f1": "Strict F1",
    "relaxed_f1": "Relaxed F1",
    "single_link_f1": "Strict F1, single-link",
    "marker_f1": "Strict F1, link as `(1)`",
    "mse": "MSE",
    "pearson": "Pearson",
    "accuracy": "Verdict accuracy",
    "accuracy_by_pair_scores": "Accuracy by pair scores",
    "wrong_citations_rejected": "Wrong citations rejected",
}
# A row is either figures from Tables 5 and 9 of Zuo et al. (2022), or a recipe to measure.
ROWS: list[tuple[str, dict[str, float] | str]] = [
    ("baseline tagger, BERT", {"single_link_f1": 0.763}),
    ("Baseline tagger, BERT", "spans-bert-baseline-single"),
    ("Baseline tagger, MiniLM", "spans-cpu-baseline"),
    ("BiLSTM-CRF, RoBERTa", {"single_link_f1": 0.805}),
    ("BiLSTM-CRF, RoBERTa", "spans-roberta-no-link-single"),
    ("BiLSTM-CRF, MiniLM", "spans-cpu-no-link"),
    (
        "BiLSTM-CRF + link, RoBERTa",
        {"strict_f1": 0.768, "relaxed_f1": 0.775, "single_link_f1": 0.818},
    ),
    ("BiLSTM-CRF + link, RoBERTa", "spans-roberta-single"),
    ("BiLSTM-CRF + link, MiniLM", "spans-cpu"),
    (
        "BiLSTM-CRF + link, BioBERT + Flair",
        {"strict_f1": 0.780, "relaxed_f1": 0.789, "single_link_f1": 0.836},
    ),
    ("**Span starter**", "spans-starter"),
    ("regressor, BERT", {"mse": 0.865, "pearson": 0.506, "accuracy": 0.622}),
    ("Regressor, BERT", "support-bert"),
    ("regressor + STS-B, BERT", {"mse": 0.851, "pearson": 0.536, "accuracy": 0.585}),
    ("Regressor + STS-B, BERT", "support-bert-stsb"),
    ("regressor, BioBERT", {"mse": 0.518, "pearson": 0.729, "accuracy": 0.695}),
    ("Regressor, MiniLM", "support-cpu"),
    ("regressor + STS-B, BioBERT", {"mse": 0.491, "pearson": 0.743, "accuracy": 0.805}),
    ("Regressor + STS-B, MiniLM", "support-cpu-stsb"),
    ("regressor + STS-B + MedSTS, XLNet", {"mse": 0.489, "pearson": 0.748, "accuracy": 0.671}),
    ("**Support starter**", "support-starter"),
]


def with_trailing_marker(example: SpanExample) -> SpanExample:
    """The same sentence with its link moved to a "(1)" before the final full stop."""
    last_span_end = max((end for _, end in example.spans), default=0)
    at = max(len(re.sub(r"\s*\.$", "", example.text)), last_span_end)
    text = f"{example.text[:at]} (1){example.text[at:]}"
    return SpanExample(text, (at + 2, at + 3), example.spans)


def measure_recipe(recipe: Recipe, shelf: Shelf) -> dict[str, Any]:
    task, predict = recipe.task, shelf.predictor(shelf.model(recipe, DATASET))
    examples = shelf.examples(DATASET, task)
    if task != SPANS:
        return evaluate(task, examples, predict)
    if recipe.single_link_only:
        # A sentence's other links are often in another split.
        everything = [it for split in SPLITS for it in shelf.examples(DATASET, task, split)]
        single = set(datasets.single_link(everything))
        figures = evaluate(task, [it for it in examples if it in single], predict)
        return {"single_link_f1": figures["strict_f1"]}
    moved = [with_trailing_marker(example) for example in examples]
    return {
        **evaluate(task, examples, predict),
        "marker_f1": evaluate(task, moved, predict)["strict_f1"],
    }


def row(title: str, source: dict[str, float] | str, shelf: Shelf) -> list[object]:
    if isinstance(source, str):
        figures, heading = measure_recipe(RECIPES[source], shelf), [title, f"`{source}`"]
    else:
        figures, heading = source, [f"*Paper: {title}*", ""]
    return [*heading, *(figures.get(key, "") for key in COLUMNS)]


if __name__ == "__main__":
    shelf = Shelf.from_command_line(__doc__)
    print_table(["Model", "Recipe", *COLUMNS.values()], [row(*it, shelf) for it in ROWS])
