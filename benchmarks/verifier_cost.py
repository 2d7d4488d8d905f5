"""Time the support starter against stsb-roberta-base in plain transformers, on the dev pairs."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from ml import datasets, hub
from ml.cards import starter_folder
from ml.loading import load_model
from ml.pairs import text_pairs
from ml.recipes.encoders import ROBERTA_STS
from ml.records import SUPPORT

BATCH_SIZE = 32


def processor_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds beyond_belief")
    examples = datasets.load("beyond_belief", SUPPORT, "dev", parser.parse_args().data)
    pairs = text_pairs(examples)
    tokenizer = AutoTokenizer.from_pretrained(hub.locate(ROBERTA_STS))
    network = AutoModelForSequenceClassification.from_pretrained(hub.locate(ROBERTA_STS))
    starter = load_model(starter_folder(SUPPORT), device="cpu")

    @torch.no_grad()
    def plain() -> None:
        for start in range(0, len(pairs), BATCH_SIZE):
            batch = pairs[start : start + BATCH_SIZE]
            network(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))

    torch.set_num_threads(1)
    for name, work in (("plain", plain), ("starter", lambda: starter.predict(examples))):
        print(f"{name}: {len(pairs) / processor_seconds(work):.1f} pairs a second on one core")


if __name__ == "__main__":
    main()
