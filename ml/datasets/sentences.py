"""Labelled sentences: which are check-worthy, and how strong a claim each makes."""

import json
from pathlib import Path

from ml.datasets.catalogue import file_of
from ml.datasets.formats import bucket, read_csv, read_json_lines, read_lines
from ml.records import LABELS, NO, STRENGTH, YES, SentenceExample, wording

EXAGGERATION_FILES = {"dev": "insciout_train.jsonl", "test": "insciout_test.jsonl"}


def claimbuster(split: str, data_dir: Path) -> list[SentenceExample]:
    """The experts' sentences are the test split, and a tenth of the others are dev."""
    experts = read_csv(file_of("claimbuster", "groundtruth.csv", data_dir))
    if split == "test":
        return [SentenceExample(it["Text"], YES if it["Verdict"] == "1" else NO) for it in experts]
    tested = {int(row["Sentence_id"]) for row in experts}
    rows = json.loads("\n".join(read_lines(file_of("claimbuster", "kfold_25ncs.json", data_dir))))
    return [
        SentenceExample(row["text"], YES if row["label"] == 1 else NO)
        for row in rows
        if row["sentence_id"] not in tested
        and (bucket(row["sentence_id"]) == 0) == (split == "dev")
    ]


def strengths(split: str, data_dir: Path) -> list[SentenceExample]:
    """Dev and test come from the exaggeration set, and train has none of their sentences."""
    if split != "train":
        return [example for pair in conclusions(split, data_dir) for example in pair]
    held_out = [it for name in EXAGGERATION_FILES for it in strengths(name, data_dir)]
    # A conclusion may hold several sentences, so they are looked for within it.
    taken = " ".join(wording(example.text) for example in held_out)
    return [
        _with_strength(row["sentence"], row["label"])
        for name in ("annotated_pubmed.csv", "annotated_eureka.csv")
        for row in read_csv(file_of("causal_strength", name, data_dir))
        if wording(row["sentence"]) not in taken
    ]


def conclusions(split: str, data_dir: Path) -> list[tuple[SentenceExample, SentenceExample]]:
    """The conclusion of each press release, and that of its paper's abstract."""
    return [
        (
            _with_strength(row["press_release_conclusion"], row["press_release_strength"]),
            _with_strength(row["abstract_conclusion"], row["abstract_strength"]),
        )
        for row in read_json_lines(file_of("exaggeration", EXAGGERATION_FILES[split], data_dir))
    ]


def _with_strength(text: str, level: str | int) -> SentenceExample:
    return SentenceExample(text, LABELS[STRENGTH][int(level)])
