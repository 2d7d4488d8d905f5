"""Print the figures on full texts in docs/quality.md, from `factcheck predict support` as served.

Each prompt of Evidence Inference with a direction gives a right claim and a reversed one. They are
judged on the abstract alone, and on the whole paper. The answers are kept in WORK.
"""

import argparse
import csv
import json
import random
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.shelf import print_table
from benchmarks.verdict_quality import HERE, predict_support, share
from corpus.fulltext.drafts import WholePaper
from corpus.fulltext.reading import read_paper
from ml.bm25 import terms
from ml.verdicts import CONTRADICTED, SUPPORTED

REVERSED = {
    "significantly increased": "significantly decreased",
    "significantly decreased": "significantly increased",
}
TOP = 5
# A passage and a doctor's mark match if they share this much of the shorter one's words.
SAME_WORDS = 0.7

Row = dict[str, Any]


class Prompt(NamedTuple):
    claims: tuple[str, str]
    paper: WholePaper
    marked: list[str]

    def is_evidence(self, text: str) -> bool:
        own = set(terms(text))
        marks = (set(terms(mark)) for mark in self.marked)
        return any(len(own & it) >= max(SAME_WORDS * min(len(own), len(it)), 4) for it in marks)


def prompts(data: Path, split: str, count: int | None) -> list[Prompt]:
    """A fixed sample of the prompts on whose direction all the valid labels agree."""
    folder = data / "evidence_inference"
    articles = {f"PMC{it}.txt" for it in (folder / f"{split}_article_ids.txt").read_text().split()}
    articles &= {file.name for file in (folder / "txt_files").iterdir()}
    labelled = defaultdict(list)
    for row in _rows(folder / "v2_annotations.csv"):
        if row["Valid Label"] == "True":
            labelled[row["PromptID"]].append(row)
    usable = [
        row
        for row in _rows(folder / "prompts_merged.csv")
        if f"PMC{row['PMCID']}.txt" in articles
        and {it["Label"] for it in labelled[row["PromptID"]]} in [{it} for it in REVERSED]
    ]
    random.Random(0).shuffle(usable)
    return [_prompt(folder, row, labelled[row["PromptID"]]) for row in usable[:count]]


def _prompt(folder: Path, row: Row, labels: list[Row]) -> Prompt:
    file, found = folder / "txt_files" / f"PMC{row['PMCID']}.txt", labels[0]["Label"]
    given, outcome, other = (row[it].strip() for it in ("Intervention", "Outcome", "Comparator"))
    right, wrong = (
        f"{given} {it} {outcome} compared with {other}." for it in (found, REVERSED[found])
    )
    marked = [it["Annotations"] for it in labels if it["Valid Reasoning"] == "True"]
    return Prompt((right, wrong), read_paper(file.name, file.read_bytes()), marked)


def _rows(file: Path) -> list[Row]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def question(claim: str, paper: WholePaper, *, with_body: bool) -> Row:
    """A sentence that had a reference marker gets one back, as in the paper."""
    body = [
        {"text": it.text + " [1]" * it.cites_others, "section": it.section} for it in paper.body
    ]
    return {
        "claim": claim,
        "abstract": [it.text for it in paper.passages],
        "paper": {"title": paper.title},
        "body": body if with_body else [],
    }


def top_passages(prompt: Prompt, answer: Row) -> list[str]:
    scored = [*zip(answer["scores"], (it.text for it in prompt.paper.passages), strict=True)]
    scored += [(it["score"], it["text"]) for it in answer["body"]]
    return [text for _, text in sorted(scored, reverse=True)[:TOP]]


def figures(asked: list[Prompt], answers: list[Row]) -> list[str]:
    right, wrong = answers[::2], answers[1::2]
    pairs = [(it, own) for it, own in zip(asked, right, strict=True) if it.marked]
    return [
        share([any(map(it.is_evidence, top_passages(it, own))) for it, own in pairs]),
        share([it["verdict"] == SUPPORTED for it in right]),
        share([it["verdict"] == SUPPORTED for it in wrong]),
        share([it["reason"] == CONTRADICTED for it in wrong]),
        share([it["reason"] == CONTRADICTED for it in right]),
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the public data sets")
    parser.add_argument("work", type=Path, help="a folder for the answers")
    parser.add_argument("--split", choices=["train", "validation"], default="validation")
    parser.add_argument("--prompts", type=int, help="a sample of this size, and not all")
    options = parser.parse_args()
    sample = prompts(options.data, options.split, options.prompts)
    kept = options.work / f"evidence-inference-{options.split}-{len(sample)}.jsonl"
    if not kept.exists():
        questions = [
            question(claim, it.paper, with_body=with_body)
            for with_body in (False, True)
            for it in sample
            for claim in it.claims
        ]
        options.work.mkdir(parents=True, exist_ok=True)
        kept.write_text(predict_support(HERE, questions))
    found = [json.loads(line) for line in kept.read_text().splitlines()]
    print_table(
        [
            *("Read", "Marked evidence in the top five", "Right `supported`"),
            *("Reversed `supported`", "Reversed `contradicted`", "Right `contradicted`"),
        ],
        [
            ["The abstract", *figures(sample, found[: len(found) // 2])],
            ["The whole paper", *figures(sample, found[len(found) // 2 :])],
        ],
    )
