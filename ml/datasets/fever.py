"""FEVER's pairs, with a tenth of the claims as dev. It serves as an earlier stage."""

import random
from collections import defaultdict
from pathlib import Path

from ml.datasets.catalogue import file_of
from ml.datasets.formats import bucket, read_json_lines, read_lines
from ml.errors import ModelError
from ml.records import NOT_ENOUGH_INFO, REFUTES, SUPPORTS, EvidenceExample

STANCES = {"entailment": SUPPORTS, "not_entailment": REFUTES}
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
# The files have no third class, so this share of the claims also gets another claim's evidence.
MISMATCHED_SHARE = 0.4


def fever_stances(split: str, data_dir: Path) -> list[EvidenceExample]:
    if split == "test":
        raise ModelError("FEVER has no test split here. Measure on its dev split.")
    files = ("dev.raw.input1", "dev.raw.input0", "dev.label")
    columns = [read_lines(file_of("fever", name, data_dir)) for name in files]
    pairs = [
        (claim, _plain(evidence), STANCES[label])
        for claim, evidence, label in zip(*columns, strict=True)
        if label
    ]
    draw = random.Random(0)
    pairs += [
        (claim, draw.choice(pairs)[1], NOT_ENOUGH_INFO)
        for claim, _, _ in draw.sample(pairs, int(len(pairs) * MISMATCHED_SHARE))
    ]
    pairs += [
        (row["claim"], " ".join(text for _, text in row["evidence"]), NOT_ENOUGH_INFO)
        for row in read_json_lines(file_of("fever", "fever_sufficient_facts.jsonl", data_dir))
        if row["label_after"] == "NOT ENOUGH"
    ]
    by_claim: dict[str, dict[str, str]] = defaultdict(dict)
    for claim, evidence, stance in pairs:
        by_claim[claim].setdefault(evidence, stance)
    return [
        EvidenceExample(claim, tuple(own), tuple(own.values()))
        for claim, own in by_claim.items()
        if (bucket(claim) == 0) == (split == "dev")
    ]


def _plain(text: str) -> str:
    return " ".join(BRACKETS.get(token, token) for token in text.split())
