"""Print the verdict figures of docs/quality.md, from `factcheck predict support` as it is served.

Each `--beside` is another checkout, such as a release, which is asked the same questions. The
answers are kept in WORK. With `--speed`, each checkout is also timed on Beyond Belief's claims.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.shelf import print_table
from ml import datasets
from ml.datasets.judged import missciplus, twins
from ml.datasets.mismatched import wrong_citations
from ml.evaluation.confidence import Decided, coverage
from ml.evaluation.judge import is_right
from ml.evaluation.support import measure_scores
from ml.records import JUDGE, SUPPORT, JudgeExample
from ml.verdicts import CONTRADICTED, OUTCOMES, SUPPORTED, UNRELATED, UNSUPPORTED

HERE = Path(__file__).parents[1]
BEYOND_BELIEF, WRONG_CITATIONS = "Beyond Belief test", "Wrong citations"
NEAR_MISSES, SCIFACT = "Held-out near misses", "SciFact test"
# A flag that quotes more of the sentence than this has not named the fault.
MOST_QUOTED_WORDS = 8


class Asked(NamedTuple):
    example: JudgeExample
    answer: dict[str, Any]

    @property
    def outcome(self) -> str:
        return self.answer["reason" if self.answer["reason"] in OUTCOMES else "verdict"]

    @property
    def is_true(self) -> bool:
        return self.example.outcome == SUPPORTED

    @property
    def names_the_fault(self) -> bool:
        sentence, wrong = self.example.sentence, self.example.wrong_words
        start = sentence.index(wrong)
        quotes = [flag["claim_words"] for flag in self.answer["flags"] if flag["claim_words"]]
        return self.outcome != SUPPORTED and any(
            quote in sentence[max(start - len(quote) + 1, 0) : start + len(wrong) + len(quote) - 1]
            for quote in quotes
            if len(quote.split()) <= max(MOST_QUOTED_WORDS, len(wrong.split()))
        )


def data_sets(data: Path) -> dict[str, list[JudgeExample]]:
    scifact = datasets.load("scifact", JUDGE, "test", data)
    wrong = wrong_citations(datasets.load("beyond_belief", SUPPORT, "test", data))
    return {
        BEYOND_BELIEF: datasets.load("beyond_belief", JUDGE, "test", data),
        NEAR_MISSES: datasets.load("near_misses", JUDGE, "test", data),
        "Check-COVID dev": datasets.load("check_covid", JUDGE, "dev", data),
        SCIFACT: [it for it in scifact if it.outcome != UNRELATED],
        "MissciPlus dev": missciplus(data),
        WRONG_CITATIONS: [JudgeExample(it.claim, it.passages, outcome=UNRELATED) for it in wrong],
    }


def predict(checkout: Path, examples: Sequence[JudgeExample]) -> str:
    rows = [
        {"claim": it.claim, "abstract": it.passages, "sentence": it.sentence, "before": it.before}
        for it in examples
    ]
    return predict_support(checkout, rows)


def predict_support(checkout: Path, rows: Sequence[dict[str, Any]]) -> str:
    """In an empty home, so that no prediction is cached."""
    with tempfile.TemporaryDirectory() as home:
        own = {"FACTCHECK_HOME": home, "DATABASE_URL": "", "PYTHONPATH": str(checkout)}
        return subprocess.check_output(
            [sys.executable, "-m", "factcheck_site", "predict", SUPPORT],
            input="".join(json.dumps(row) + "\n" for row in rows),
            cwd=checkout,
            env=os.environ | own,
            text=True,
        )


def ask(checkout: Path, name: str, examples: list[JudgeExample], kept: Path) -> list[Asked]:
    file = kept / f"{name}.jsonl"
    if not file.exists():
        kept.mkdir(parents=True, exist_ok=True)
        file.write_text(predict(checkout, examples))
    answers = map(json.loads, file.read_text().splitlines())
    return [Asked(*pair) for pair in zip(examples, answers, strict=True)]


def share(hits: Sequence[bool]) -> str:
    return f"{sum(hits) / len(hits):.1%} ({sum(hits)}/{len(hits)})" if hits else ""


def verdict_row(rows: list[Asked]) -> list[str]:
    true, false = ([it for it in rows if it.is_true == side] for side in (True, False))
    opposed = [it for it in false if it.example.outcome == CONTRADICTED]
    return [
        share([it.outcome == SUPPORTED for it in true]),
        share([it.outcome == SUPPORTED for it in false]),
        share([it.outcome == CONTRADICTED for it in opposed]),
        share([it.outcome == CONTRADICTED for it in true]),
    ]


def other_figures(found: dict[str, list[Asked]], data: Path) -> dict[str, object]:
    rated = datasets.load("beyond_belief", SUPPORT, "test", data)
    scores = [score for it in found[BEYOND_BELIEF] for score in it.answer["scores"]]
    everything = [it for rows in found.values() for it in rows]
    # The release has no such mark. There, the default threshold alone let a verdict skip review.
    skipping = {
        name: [
            it
            for it in rows
            if it.outcome == SUPPORTED
            and it.answer.get("trusted", True)
            and it.answer["confidence"] >= 0.8
        ]
        for name, rows in found.items()
    }
    trusted = [it for rows in skipping.values() for it in rows]
    return {
        "Near misses whose wrong words are named": share(
            [it.names_the_fault for it in found[NEAR_MISSES] if not it.is_true]
        ),
        "Beyond Belief: accuracy": share(
            [is_right(it.example.outcome, it.outcome) for it in found[BEYOND_BELIEF]]
        ),
        "Beyond Belief: Pearson of the scores": measure_scores(
            [score for it in rated for score in it.scores], scores
        )["pearson"],
        "Wrong citations `unsupported`": share(
            [it.answer["verdict"] == UNSUPPORTED for it in found[WRONG_CITATIONS]]
        ),
        "Other verdicts than `supported` with a flag": share(
            [bool(it.answer["flags"]) for it in everything if it.outcome != SUPPORTED]
        ),
        "Passes that skip review and are right": share([it.is_true for it in trusted]),
        "The same, on the near misses alone": share([it.is_true for it in skipping[NEAR_MISSES]]),
        "True claims that skip review": share([it in trusted for it in everything if it.is_true]),
    }


def by_kind(rows: list[Asked]) -> list[list[str]]:
    kinds = [twin["kind"] for twin in twins("test")]
    table = []
    for kind in sorted(set(kinds)):
        true, false = (
            [it for it, own in zip(rows[side::2], kinds, strict=True) if own == kind]
            for side in (0, 1)
        )
        passed = (share([it.outcome == SUPPORTED for it in side]) for side in (true, false))
        table.append([f"`{kind}`", *passed, share([it.names_the_fault for it in false])])
    return table


def curves(found: dict[str, list[Asked]]) -> list[dict[str, object]]:
    """What the Confidence page plots, from ml/starters/coverage.json."""
    groups = {
        "Verdicts of “supported”, on all the sets": [
            it for rows in found.values() for it in rows if it.outcome == SUPPORTED
        ],
        "All verdicts on model-labelled near misses and their twins": found[NEAR_MISSES],
        "All verdicts on Check-COVID: news claims": found["Check-COVID dev"],
        "All verdicts on Beyond Belief: health news": found[BEYOND_BELIEF],
    }
    return [
        {
            "title": title,
            "claims": len(rows),
            "points": coverage(
                [
                    Decided(it.answer["confidence"], is_right(it.example.outcome, it.outcome))
                    for it in rows
                ]
            ),
        }
        for title, rows in groups.items()
    ]


def seconds(checkout: Path, examples: Sequence[JudgeExample]) -> float:
    start = time.perf_counter()
    predict(checkout, examples)
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the public data sets")
    parser.add_argument("work", type=Path, help="a folder for the answers")
    parser.add_argument("--beside", type=Path, action="append", default=[], metavar="CHECKOUT")
    parser.add_argument("--speed", action="store_true")
    options = parser.parse_args()
    sets = data_sets(options.data)
    checkouts = {"This checkout": HERE, **{it.name: it.resolve() for it in options.beside}}
    answers = {
        label: {name: ask(checkout, name, own, options.work / label) for name, own in sets.items()}
        for label, checkout in checkouts.items()
    }
    print_table(
        [
            "Data",
            "Checkout",
            "True `supported`",
            "False `supported`",
            "Contradictions found",
            "True `contradicted`",
        ],
        ([name, label, *verdict_row(answers[label][name])] for name in sets for label in answers),
    )
    others = [other_figures(found, options.data) for found in answers.values()]
    print_table(["", *answers], ([name, *(it[name] for it in others)] for name in others[0]))
    own = answers["This checkout"]
    print_table(
        ["Error", "Faithful `supported`", "Wrong `supported`", "Wrong words named"],
        by_kind(own[NEAR_MISSES]),
    )
    (options.work / "coverage.json").write_text(json.dumps(curves(own)) + "\n")
    if options.speed:
        taken = ([seconds(it, sets[BEYOND_BELIEF]) for it in checkouts.values()] for _ in range(2))
        print_table(["Seconds", *checkouts], ([run, *row] for run, row in enumerate(taken, 1)))
