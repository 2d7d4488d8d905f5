"""The yardstick: an encoder in plain transformers, in fp32, in batches of 32 in input order.

As a program, it scores the input of `factcheck predict support` with stsb-roberta-base alone.
"""

import json
import sys
from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

BATCH_SIZE = 32


class Plain:
    def __init__(self, folder: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.network = AutoModelForSequenceClassification.from_pretrained(folder)

    @torch.inference_mode()
    def read(self, texts: Sequence[Any]) -> list[list[float]]:
        logits = []
        for start in range(0, len(texts), BATCH_SIZE):
            batch = texts[start : start + BATCH_SIZE]
            inputs = self.tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
            logits += self.network(**inputs).logits.tolist()
        return logits


if __name__ == "__main__":
    rows = map(json.loads, sys.stdin)
    pairs = [(row["claim"], passage) for row in rows for passage in row["abstract"]]
    print(json.dumps(Plain(sys.argv[1]).read(pairs)))
