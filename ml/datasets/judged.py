"""Claims with whole abstracts, and what a judge should say of each."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ml.datasets import beyond_belief
from ml.datasets.catalogue import file_of
from ml.datasets.formats import bucket, read_json_lines
from ml.datasets.mismatched import wrong_citations
from ml.datasets.science import scifact_abstracts
from ml.errors import ModelError
from ml.records import LOWEST_SCORE, NOT_ENOUGH_INFO, REFUTES, SUPPORTS, JudgeExample
from ml.verdicts import (
    CONTRADICTED,
    SUPPORTED,
    UNCERTAIN,
    UNRELATED,
    UNSUPPORTED,
    WRONG,
    rated_verdict,
)

TWINS = Path(__file__).parent / "twins"
CLAIM = re.compile("«(.*)»")
# The other kinds of error may fairly be called contradicted, or uncertain.
TWIN_OUTCOMES = {
    "direction": CONTRADICTED,
    "null_result": CONTRADICTED,
    "cause": UNCERTAIN,
    "hedge": UNCERTAIN,
    "wrong_link": UNRELATED,
}
SCIFACT_OUTCOMES = {SUPPORTS: SUPPORTED, REFUTES: CONTRADICTED, NOT_ENOUGH_INFO: UNRELATED}
# Each of its NOTENOUGHINFO rows repeats a decided claim, and holds for one sentence only.
COVID_OUTCOMES = {"SUPPORT": SUPPORTED, "REFUTE": CONTRADICTED}
Abstracts = dict[str, tuple[str, ...]]


def near_misses(split: str, data_dir: Path) -> list[JudgeExample]:
    """Each twin's faithful sentence, then its wrong one. A fifth of train's abstracts are dev."""
    abstracts = {name: _abstracts(name, data_dir) for name in ("scifact", "check_covid")}
    examples = []
    for twin in twins(split):
        own = abstracts[twin["source"]][twin["paper"]]
        cited = (
            abstracts[twin["wrong_source"]][twin["wrong_paper"]] if "wrong_paper" in twin else own
        )
        outcome = TWIN_OUTCOMES.get(twin["kind"], WRONG)
        examples.append(_from_twin(twin, "faithful", own, SUPPORTED, ""))
        examples.append(_from_twin(twin, "wrong", cited, outcome, twin["wrong_words"]))
    return examples


def twins(split: str) -> list[dict[str, Any]]:
    if split == "test":
        return read_json_lines(TWINS / "test.jsonl")
    rows = read_json_lines(TWINS / "train.jsonl")
    return [row for row in rows if (bucket(row["paper"], 5) == 1) == (split == "dev")]


def check_covid(split: str, data_dir: Path) -> list[JudgeExample]:
    if split == "test":
        raise ModelError("Check-COVID has no test split here. Measure on its dev split.")
    abstracts = _abstracts("check_covid", data_dir)
    examples = (
        JudgeExample(row["claim"], abstracts[row["cord_id"]], outcome=outcome, source="check_covid")
        for part in ("extracted", "composed")
        for row in read_json_lines(
            file_of("check_covid", f"covidCheck_{split}_{part}.json", data_dir)
        )
        if (outcome := COVID_OUTCOMES.get(row["label"]))
    )
    return _without_held_out(examples, "check_covid", data_dir)


def scifact(split: str, data_dir: Path) -> list[JudgeExample]:
    examples = (
        JudgeExample(it.claim, it.sentences, outcome=SCIFACT_OUTCOMES[it.stance], source="scifact")
        for it in scifact_abstracts(split, data_dir)
    )
    return _without_held_out(examples, "scifact", data_dir)


def beyond_belief_claims(split: str, data_dir: Path) -> list[JudgeExample]:
    """Its raters had no mark for a contradiction. Train also has wrong citations."""
    examples, own = [], beyond_belief.support(split, data_dir)
    for rated in [*own, *wrong_citations(own)] if split == "train" else own:
        verdict = rated.verdict or rated_verdict(rated.scores or (LOWEST_SCORE,))
        outcome = UNRELATED if verdict == UNSUPPORTED else verdict
        examples.append(
            JudgeExample(rated.claim, rated.passages, outcome=outcome, source="beyond_belief")
        )
    return examples


def missciplus(data_dir: Path) -> list[JudgeExample]:
    """Each false claim, and then the accurate statement, with each passage behind them."""
    examples = []
    for row in read_json_lines(file_of("missciplus", "dev.missciplus.jsonl", data_dir)):
        argument, passages = row["argument"], row["study"]["selected_passages"]
        accurate = argument["accurate_premise_p0"]
        for mapped in accurate["mapping"]:
            sentences = tuple(passages[mapped["passage"]]["sentences"])
            for claim, outcome in ((argument["claim"], WRONG), (accurate["premise"], SUPPORTED)):
                examples.append(
                    JudgeExample(claim, sentences, outcome=outcome, source="missciplus")
                )
    return examples


def _from_twin(
    twin: dict[str, Any], side: str, passages: tuple[str, ...], outcome: str, wrong_words: str
) -> JudgeExample:
    _, claim, _ = parts = CLAIM.split(twin[side])
    return JudgeExample(
        claim,
        passages,
        sentence="".join(parts),
        before=twin.get("before", ""),
        outcome=outcome,
        wrong_words=wrong_words,
        source="near_misses",
    )


def _abstracts(name: str, data_dir: Path) -> Abstracts:
    file, key = {"scifact": ("corpus.jsonl", "doc_id"), "check_covid": ("corpus.json", "cord_id")}[
        name
    ]
    rows = read_json_lines(file_of(name, file, data_dir))
    return {str(row[key]): tuple(row["abstract"]) for row in rows}


def _without_held_out(
    examples: Iterable[JudgeExample], name: str, data_dir: Path
) -> list[JudgeExample]:
    """The held-out twins are on abstracts of the train split, so no judge may learn those."""
    abstracts = _abstracts(name, data_dir)
    held_out = {abstracts[twin["paper"]] for twin in twins("test") if twin["source"] == name}
    return [example for example in examples if example.passages not in held_out]
