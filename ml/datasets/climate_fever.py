"""CLIMATE-FEVER, split by a hash of each claim's id: 70% train, 10% dev, 20% test."""

import random
from pathlib import Path

from ml.datasets.catalogue import file_of
from ml.datasets.formats import bucket, read_json_lines
from ml.records import NO, YES, EvidenceExample
from ml.stems import stems
from ml.voting import DISPUTED_LABEL

BUCKETS = {"test": range(2), "dev": range(2, 3), "train": range(3, 10)}


def stances(split: str, data_dir: Path) -> list[EvidenceExample]:
    """The test split has no disputed claims, as in Wang, Chillrud and McKeown (2021)."""
    return [
        EvidenceExample(
            row["claim"],
            tuple(evidence["evidence"] for evidence in row["evidences"]),
            tuple(evidence["evidence_label"] for evidence in row["evidences"]),
        )
        for row in read_json_lines(file_of("climate_fever", "climate-fever.jsonl", data_dir))
        if bucket(row["claim_id"]) in BUCKETS[split]
        and not (split == "test" and row["claim_label"] == DISPUTED_LABEL)
    ]


def selections(split: str, data_dir: Path) -> list[EvidenceExample]:
    """Each claim's own evidence, and as much from other claims of the split.

    Those share a word with the claim where they can, as any search result would.
    """
    claims = stances(split, data_dir)
    pool = {passage: stems(passage) for claim in claims for passage in claim.passages}
    draw = random.Random(0)
    examples = []
    for claim in claims:
        words = stems(claim.claim)
        foreign = [passage for passage in pool if passage not in claim.passages]
        alike = [passage for passage in foreign if pool[passage] & words] or foreign
        wrong = draw.sample(alike, min(len(alike), len(claim.passages)))
        labels = (YES,) * len(claim.passages) + (NO,) * len(wrong)
        examples.append(EvidenceExample(claim.claim, (*claim.passages, *wrong), labels))
    return examples
