"""Print the table of published and measured figures in docs/models.md.

Each recipe is trained into WORK unless it is there already, and its test figures are kept there
too, so a second run prints the same table without scoring a test split again.
"""

import argparse
import hashlib
import json
import re
import sys
from pathlib import Path
from typing import Any

from ml import datasets
from ml.cards import CARD_FILE, starter_folder
from ml.evaluation import evaluate, measure
from ml.loading import load_model
from ml.progress import Progress
from ml.recipes import RECIPES, STARTER_RECIPES
from ml.records import SPANS, SpanExample
from ml.training import train

DATASET = "beyond_belief"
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
    ("Baseline tagger, MiniLM", "spans-cpu-baseline"),
    ("BiLSTM-CRF, RoBERTa", {"single_link_f1": 0.805}),
    ("BiLSTM-CRF, MiniLM", "spans-cpu-no-link"),
    (
        "BiLSTM-CRF + link, RoBERTa",
        {"strict_f1": 0.768, "relaxed_f1": 0.775, "single_link_f1": 0.818},
    ),
    ("BiLSTM-CRF + link, MiniLM", "spans-cpu"),
    (
        "BiLSTM-CRF + link, BioBERT + Flair",
        {"strict_f1": 0.780, "relaxed_f1": 0.789, "single_link_f1": 0.836},
    ),
    ("**Span starter**", "spans-starter"),
    ("regressor, BERT", {"mse": 0.865, "pearson": 0.506, "accuracy": 0.622}),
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


def measure_model(folder: Path, split: str, data_dir: Path) -> dict[str, Any]:
    model = load_model(folder)
    task = model.card.task
    examples = datasets.load(DATASET, task, split, data_dir)
    if task != SPANS:
        return evaluate(task, examples, model.predict)
    predictions = model.predict(examples)
    by_example = dict(zip(examples, predictions, strict=True))
    single = datasets.single_link(examples)
    moved = [with_trailing_marker(example) for example in examples]
    return {
        **measure(task, examples, predictions),
        "single_link_f1": measure(task, single, [by_example[it] for it in single])["strict_f1"],
        "marker_f1": evaluate(task, moved, model.predict)["strict_f1"],
    }


def trained(name: str, data_dir: Path, work: Path) -> Path:
    def show(progress: Progress) -> None:
        if progress.message:
            print(f"{name}: {progress.message}", file=sys.stderr)

    recipe, folder = RECIPES[name], work / name
    if name in STARTER_RECIPES.values():
        return starter_folder(recipe.task)
    if not (folder / CARD_FILE).exists():
        taught, dev = (datasets.load(DATASET, recipe.task, it, data_dir) for it in ("train", "dev"))
        checkpoints = work / "checkpoints"
        train(
            recipe,
            taught,
            dev,
            folder,
            data_dir=data_dir,
            checkpoints=checkpoints,
            on_progress=show,
        )
    return folder


def figures_of(name: str, split: str, data_dir: Path, work: Path) -> dict[str, Any]:
    folder = trained(name, data_dir, work)
    version = hashlib.sha256((folder / CARD_FILE).read_bytes()).hexdigest()[:12]
    kept = work / f"{name}-{version}-{split}.json"
    if not kept.exists():
        kept.write_text(json.dumps(measure_model(folder, split, data_dir), indent=2))
    return dict(json.loads(kept.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds beyond_belief and stsb")
    parser.add_argument("work", type=Path, help="a folder for the models and their figures")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    table = [["Model", "Recipe", *COLUMNS.values()], ["---"] * (2 + len(COLUMNS))]
    for title, source in ROWS:
        if isinstance(source, str):
            figures = figures_of(source, options.split, options.data, options.work)
            heading = [title, f"`{source}`"]
        else:
            figures, heading = source, [f"*Paper: {title}*", ""]
        cells = [f"{figures[key]:.3f}" if key in figures else "" for key in COLUMNS]
        table.append([*heading, *cells])
    print("\n".join(f"| {' | '.join(row)} |" for row in table))


if __name__ == "__main__":
    main()
