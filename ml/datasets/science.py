"""SciFact and HealthVer: stances of scientific text."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ml.datasets.catalogue import file_of
from ml.datasets.formats import bucket, read_csv, read_json_lines
from ml.errors import ModelError
from ml.records import NOT_ENOUGH_INFO, REFUTES, SUPPORTS, EvidenceExample
from ml.stems import stems

SCIFACT_STANCES = {"SUPPORT": SUPPORTS, "CONTRADICT": REFUTES}
HEALTHVER_STANCES = {"Supports": SUPPORTS, "Refutes": REFUTES, "Neutral": NOT_ENOUGH_INFO}


class CitedAbstract(NamedTuple):
    claim: str
    sentences: tuple[str, ...]
    stance: str
    # Each rationale is the indices of the sentences that together show the stance.
    rationales: list[list[int]]


def scifact_abstracts(split: str, data_dir: Path) -> list[CitedAbstract]:
    """Each claim with each abstract that it cites.

    The published dev file is the test split. The train file loses the abstracts that are evidence
    there, and a fifth of the rest are dev.
    """
    corpus = read_json_lines(file_of("scifact", "corpus.jsonl", data_dir))
    abstracts = {str(row["doc_id"]): tuple(row["abstract"]) for row in corpus}
    tested = read_json_lines(file_of("scifact", "claims_dev.jsonl", data_dir))
    taught = read_json_lines(file_of("scifact", "claims_train.jsonl", data_dir))
    test_evidence = {paper for row in tested for paper in row["evidence"]}

    def belongs(paper: str) -> bool:
        is_dev = bucket(paper, 5) == 0
        return split == "test" or (paper not in test_evidence and is_dev == (split == "dev"))

    found = []
    for row in tested if split == "test" else taught:
        cited = dict.fromkeys([*row["evidence"], *map(str, row["cited_doc_ids"])])
        for paper in filter(belongs, cited):
            evidence = row["evidence"].get(paper, [])
            stance = SCIFACT_STANCES[evidence[0]["label"]] if evidence else NOT_ENOUGH_INFO
            rationales = [rationale["sentences"] for rationale in evidence]
            found.append(CitedAbstract(row["claim"], abstracts[paper], stance, rationales))
    return found


def scifact_stances(split: str, data_dir: Path) -> list[EvidenceExample]:
    examples = []
    for cited in scifact_abstracts(split, data_dir):
        labelled = dict(_labelled_sentences(cited))
        examples.append(EvidenceExample(cited.claim, tuple(labelled), tuple(labelled.values())))
    return examples


def _labelled_sentences(cited: CitedAbstract) -> Iterator[tuple[str, str]]:
    """The rationales, and the other sentence that is most like the claim.

    That one is often the abstract's background or aim, which must not pass for its finding.
    """
    for rationale in cited.rationales:
        yield " ".join(cited.sentences[index] for index in rationale), cited.stance
    used = {index for rationale in cited.rationales for index in rationale}
    words = stems(cited.claim)
    if others := [text for index, text in enumerate(cited.sentences) if index not in used]:
        yield max(others, key=lambda text: len(words & stems(text))), NOT_ENOUGH_INFO


def healthver_stances(split: str, data_dir: Path) -> list[EvidenceExample]:
    """A fifth of the claims are dev."""
    if split == "test":
        raise ModelError("HealthVer has no test split here. Measure on its dev split.")
    by_claim: dict[str, dict[str, str]] = defaultdict(dict)
    for row in read_csv(file_of("healthver", "healthver_dev.csv", data_dir)):
        by_claim[row["claim"]][row["evidence"]] = HEALTHVER_STANCES[row["label"]]
    return [
        EvidenceExample(claim, tuple(own), tuple(own.values()))
        for claim, own in by_claim.items()
        if (bucket(claim, 5) == 0) == (split == "dev")
    ]
