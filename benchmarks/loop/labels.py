"""Public labels that neither the judge nor the extractor has learnt from.

Citation-Integrity (Sarol et al. 2024) has sentences of biomedical papers that cite another, the
words that each citation vouches for, and whether the cited paper bears them out. CLIMATE-FEVER
(Diggelmann et al. 2020) has claims about the climate, each with five rated sentences.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ml.datasets.climate_fever import stances
from ml.datasets.formats import read_json_lines
from ml.records import NOT_ENOUGH_INFO, REFUTES, SUPPORTS, JudgeExample, SpanExample
from ml.verdicts import CONTRADICTED, SUPPORTED, UNCERTAIN, UNRELATED
from ml.voting import four_way_label

CLIMATE_OUTCOMES = {SUPPORTS: SUPPORTED, REFUTES: CONTRADICTED, NOT_ENOUGH_INFO: UNCERTAIN}
# Citation-Integrity's other labels are about manners, such as citing at second hand.
OUTCOMES = {
    "ACCURATE": SUPPORTED,
    "CONTRADICT": CONTRADICTED,
    "NOT_SUBSTANTIATE": UNCERTAIN,
    "OVERSIMPLIFY": UNCERTAIN,
    "MISQUOTE": UNCERTAIN,
    "IRRELEVANT": UNRELATED,
}
LONGEST_SENTENCE = 300
FEWEST_WORDS = 5
OWN_MARKER, ANY_MARKER = re.compile(r"<\|(?:multi_)?cit\|>"), re.compile(r"<\|\w+\|>")
# A marker, with its brackets and whatever else they hold.
CITATION = re.compile(r"\s*(?:[\[(][^\[\]()]*<\|\w+\|>[^\[\]()]*(?:[\])]|$)|<\|\w+\|>[\d,–-]*)")
ENDING = re.compile(rf"(?:{CITATION.pattern}|[\s.,;:])+$")


def climate_claims(data: Path, split: str) -> list[JudgeExample]:
    """In a shuffled order, those that are not disputed."""
    examples = {}
    for rated in stances(split, data):
        if outcome := CLIMATE_OUTCOMES.get(four_way_label(rated.labels)):
            claim = " ".join(rated.claim.split())
            passages = tuple(" ".join(it.split()) for it in rated.passages)
            sections = ("",) * len(passages)
            examples[claim] = JudgeExample(claim, passages, sections, claim, outcome=outcome)
    return random.Random(0).sample(list(examples.values()), len(examples))


def citing_claims(data: Path, split: str) -> list[JudgeExample]:
    """Each claim, with the five sentences that were retrieved for it from the cited paper."""
    corpus = read_json_lines(data / "citation_integrity" / "corpus.jsonl")
    passages = {
        row["doc_id"]: tuple(" ".join(it.split()) for it in row["abstract"]) for row in corpus
    }
    examples = []
    for row, marked, words in _marked_sentences(data, split):
        labels = [it["label"] for own in marked["evidence"].values() for it in own]
        label = next(iter(labels), "" if row["evidence"] else "IRRELEVANT")
        if label in OUTCOMES:
            claim, cited = CITATION.sub("", words), passages[row["cited_doc_ids"][0]]
            sections = ("",) * len(cited)
            examples.append(JudgeExample(claim, cited, sections, claim, outcome=OUTCOMES[label]))
    return list({it.claim: it for it in examples}.values())


def marked_links(data: Path, split: str) -> list[SpanExample]:
    """Each sentence, with its citations as numbers. The link is the one that was annotated."""
    examples = []
    for row, _, words in _marked_sentences(data, split):
        sentence = row["claim"]
        if marker := OWN_MARKER.search(sentence):
            link, start = (
                len(_numbered(sentence[:at])) for at in (marker.start(), sentence.index(words))
            )
            span = start, start + len(_numbered(words))
            examples.append(SpanExample(_numbered(sentence), (link, link + 1), (span,)))
    return list({it.text: it for it in examples}.values())


def _marked_sentences(data: Path, split: str) -> Iterator[tuple[Any, Any, str]]:
    """In a shuffled order, those that hold all of their marked words, and those words."""
    folder = data / "citation_integrity"
    marks = {row["id"]: row for row in read_json_lines(folder / f"fine_labels_{split}.jsonl")}
    rows = read_json_lines(folder / f"claims_{split}.jsonl")
    random.Random(0).shuffle(rows)
    for row in rows:
        row["claim"] = " ".join(row["claim"].split())
        words = ENDING.sub("", " ".join(marks[row["id"]]["claim"].split())).lstrip(" .,;:")
        is_short = len(_numbered(row["claim"])) <= LONGEST_SENTENCE
        if is_short and words in row["claim"] and len(words.split()) >= FEWEST_WORDS:
            yield row, marks[row["id"]], words


def _numbered(text: str) -> str:
    return ANY_MARKER.sub("2", OWN_MARKER.sub("1", text))
