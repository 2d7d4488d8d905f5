"""Time the evidence library, on CLIMATE-FEVER's sentences repeated up to a given size."""

import argparse
import json
import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import django

from ml import datasets


def seconds(work: Callable[[], object]) -> float:
    """Processor time, which other programs on the machine do not disturb."""
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--sentences", type=int, default=100_000)
    given = parser.parse_args()

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "factcheck_site.settings")
    django.setup()
    from corpus.evidence import add_documents, retrieve
    from jobs.database import prepare_database
    from verification.pipeline.scratch import scratch_project

    examples = datasets.load("climate_fever", "stance", "train", given.data)
    passages = [passage for example in examples for passage in example.passages]
    rows = (
        json.dumps({"text": [f"{text} ({number})"], "url": f"https://a.example/{number // 20}"})
        for number, text in enumerate(islice(cycle(passages), given.sentences))
    )
    content = "\n".join(rows).encode()
    prepare_database()
    with scratch_project(None) as project:
        search = partial(retrieve, project, offline=True)
        print(f"Adding: {seconds(partial(add_documents, project, content, 'rows.jsonl')):.1f} s")
        print(f"First search: {seconds(partial(search, examples[0].claim)):.1f} s")
        later = statistics.median(seconds(partial(search, each.claim)) for each in examples[1:101])
        print(f"Later searches, median: {1000 * later:.0f} ms")
        add_documents(project, b"One more sentence about the climate.", "more.txt")
        print(f"After one more document: {1000 * seconds(partial(search, 'climate')):.0f} ms")


if __name__ == "__main__":
    main()
