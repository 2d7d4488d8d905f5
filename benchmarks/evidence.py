"""The evidence pipeline with no database: a BM25 library of CLIMATE-FEVER's sentences."""

from collections.abc import Collection, Sequence

from benchmarks.shelf import Shelf
from ml.bm25 import Index
from ml.datasets.catalogue import file_of
from ml.datasets.formats import read_json_lines
from ml.judging.uncited import best_accepted
from ml.records import SELECTION, EvidenceExample

RETRIEVED = 10


def retrieve(
    claims: Sequence[str], shelf: Shelf, within: Collection[str] | None = None
) -> list[EvidenceExample]:
    """From all the sentences, or from those `within` one split."""
    rows = read_json_lines(file_of("climate_fever", "climate-fever.jsonl", shelf.data))
    titles = {it["evidence"]: it["article"] for row in rows for it in row["evidences"]}
    texts = [text for text in titles if within is None or text in within]
    index = Index()
    for text in texts:
        index.add([text], titles[text])
    return [
        EvidenceExample(claim, tuple(texts[at] for at, _ in index.search(claim, RETRIEVED)))
        for claim in claims
    ]


def select(retrieved: Sequence[EvidenceExample], shelf: Shelf) -> list[EvidenceExample]:
    return [
        EvidenceExample(example.claim, tuple(best_accepted(example.passages, found)))
        for example, found in zip(retrieved, shelf.starter(SELECTION)(retrieved), strict=True)
    ]
