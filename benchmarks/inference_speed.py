"""Time the starters as workers serve them, beside their encoders in plain transformers."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from benchmarks.plain_transformers import Plain
from benchmarks.shelf import EXPORTS, Shelf, print_table
from ml import hub
from ml.cards import starter_folder
from ml.loading import load_model
from ml.pairs import text_pairs
from ml.recipes.encoders import ROBERTA_STS
from ml.records import CHECKWORTHY, SELECTION, SPANS, STANCE, SUPPORT

# The data set of each task, and how many of its first examples make about 160 texts.
SAMPLES = {
    SUPPORT: ("beyond_belief", 20),
    STANCE: ("climate_fever", 32),
    SPANS: ("beyond_belief", 160),
    SELECTION: ("climate_fever", 32),
    CHECKWORTHY: ("claimbuster", 640),
}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def throughput(task: str, examples: Sequence[Any]) -> list[object]:
    """An adapter merges into its encoder's weights, so the encoder alone costs the same."""
    model = load_model(starter_folder(task), device="cpu", exports=EXPORTS)
    texts = [it.text for it in examples] if hasattr(examples[0], "text") else text_pairs(examples)
    encoders = [Plain(str(hub.locate(name))) for name in model.card.recipe.encoders]
    model.predict(examples[-1:])
    for encoder in encoders:
        encoder.read(texts[-2:])
    plain = sum(seconds(partial(encoder.read, texts)) for encoder in encoders)
    served = seconds(partial(model.predict, examples))
    rates = (f"{len(texts) / taken:.1f}" for taken in (plain, served))
    return [f"`{task}`", len(texts), *rates, f"{plain / served:.1f}×"]


def whole_process(examples: Sequence[Any]) -> list[object]:
    """From start to exit. The home is empty, so there is no database and no cached prediction."""
    lines = "".join(
        json.dumps({"claim": it.claim, "abstract": it.passages}) + "\n" for it in examples
    )
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"FACTCHECK_HOME": home, "FACTCHECK_DEVICE": "cpu"}

        def run(*command: object) -> None:
            subprocess.run(
                [sys.executable, "-m", *map(str, command)],
                input=lines.encode(),
                env=environment | {"DATABASE_URL": ""},
                stdout=subprocess.DEVNULL,
                check=True,
            )

        plain = seconds(partial(run, Plain.__module__, hub.locate(ROBERTA_STS)))
        first, again = (seconds(partial(run, "factcheck_site", "predict", SUPPORT)) for _ in "12")
    taken = (f"{it:.1f} s" for it in (plain, first, again))
    return [len(text_pairs(examples)), *taken, f"{plain / first:.2f}×"]


if __name__ == "__main__":
    shelf = Shelf.from_command_line(__doc__)
    print_table(
        ["Starter", "Texts", "Plain, a second", "Served, a second", "Ratio"],
        (
            throughput(task, shelf.examples(name, task)[:count])
            for task, (name, count) in SAMPLES.items()
        ),
    )
    print_table(
        ["Pairs", "Plain RoBERTa", "`predict support`", "The same again, cached", "Ratio"],
        [whole_process(shelf.examples("beyond_belief", SUPPORT))],
    )
