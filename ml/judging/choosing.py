"""Choosing the few passages of a paper's body that bear most on a claim."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ml.bm25 import Index
from ml.flags.figures import PLAIN, figures_in
from ml.flags.numbers import agree, claimed_figures
from ml.flags.stated import stated_in
from ml.judging.abbreviations import abbreviations_in, spelt_out
from ml.judging.records import Ask, CitedClaim
from ml.judging.roles import is_others_work
from ml.lexicon import words
from ml.papers import BodyText
from ml.records import SELECTION, YES, EvidenceExample

MOST_CHOSEN = 5
# BM25 keeps this many for the selector, so that a longer paper costs the models no more.
SHORTLIST = 30
RESULTS = re.compile(r"result|finding", re.IGNORECASE)
METHODS = re.compile(r"method|design|procedure|statistic|protocol", re.IGNORECASE)
COMPARES = words(
    r"""\w*significan\w+ | differ\w* | compared | versus | vs | than | similar | (?:in|de)creas\w+
    | reduc\w+ | higher | lower"""
)
TESTED = re.compile(r"\bp ?[<=>≤≥]|\bCI\b|confidence interval", re.IGNORECASE)
# A logistic regression on the evidence that doctors marked for 193 prompts on Evidence Inference's
# train articles. Cross-validated, five passages hold it for 78%, and with the selector alone 62%.
WEIGHTS = {
    "selector": 0.24,
    "bm25": 2.76,
    "in results": 1.16,
    "in methods": -0.83,
    "compares": 0.67,
    "tested": 1.5,
    "has figures": -0.54,
}


def choose_passages(claims: Sequence[CitedClaim], ask: Ask) -> list[list[int]]:
    """For each claim, places in its `body`, the best first."""
    asked = {it: shortlist(it) for it in claims if not it.listed}
    examples = [_example(it, own) for it, own in asked.items()]
    chosen = {}
    for (claim, own), found in zip(asked.items(), ask(SELECTION, examples), strict=True):
        worth = {
            number: sum(
                WEIGHTS[name] * value
                for name, value in signs(claim, number, share, passage.chances[YES]).items()
            )
            for (number, share), passage in zip(own.items(), found.passages, strict=True)
        }
        chosen[claim] = _best(claim, sorted(worth, key=lambda number: -worth[number]))
    return [chosen.get(it, [*range(it.listed)]) for it in claims]


def shortlist(claim: CitedClaim) -> dict[int, float]:
    """Places in the body, each with its BM25 score as a share of the best."""
    hits = _index(claim.body, abbreviations_of(claim)).search(claim.assertion.statement, SHORTLIST)
    return {number: score / hits[0][1] for number, score in hits}


def signs(claim: CitedClaim, number: int, share: float, chance: float) -> dict[str, float]:
    passage = claim.body[number]
    chance = min(max(chance, 1e-6), 1 - 1e-6)
    return {
        "selector": math.log(chance / (1 - chance)),
        "bm25": share,
        "in results": bool(RESULTS.search(passage.section)),
        "in methods": bool(METHODS.search(passage.section)),
        "compares": bool(COMPARES.search(passage.text)),
        "tested": bool(TESTED.search(passage.text)),
        "has figures": any(figures_in(passage.text)),
    }


def abbreviations_of(claim: CitedClaim) -> tuple[tuple[str, str], ...]:
    return claim.defined or _abbreviations(claim.passages, claim.body)


def _best(claim: CitedClaim, ranked: list[int]) -> list[int]:
    """Its own work, but also the best passage with the claim's figures, and one that it cites."""
    own = [number for number in ranked if not is_others_work(claim.body[number])]
    cited = [number for number in ranked[:MOST_CHOSEN] if number not in own][:1]
    with_figures = [number for number in own if has_figures(claim, claim.body[number].text)][:1]
    return [*dict.fromkeys([*with_figures, *own])][: MOST_CHOSEN - len(cited)] + cited


def has_figures(claim: CitedClaim, passage: str) -> bool:
    """Whether the claim gives figures, and the passage has them all."""
    text = claim.assertion.statement.translate(PLAIN)
    claimed, given = claimed_figures(text), stated_in(passage)
    return bool(claimed) and all(any(agree(it, text, own) for own in given) for it in claimed)


def _example(claim: CitedClaim, numbers: Iterable[int]) -> EvidenceExample:
    known = dict(abbreviations_of(claim))
    texts = tuple(spelt_out(claim.body[number].text, known) for number in numbers)
    return EvidenceExample(claim.assertion.statement, texts)


@lru_cache(maxsize=8)
def _abbreviations(
    abstract: tuple[str, ...], body: tuple[BodyText, ...]
) -> tuple[tuple[str, str], ...]:
    return tuple(abbreviations_in((*abstract, *(it.text for it in body))).items())


@lru_cache(maxsize=8)
def _index(body: tuple[BodyText, ...], abbreviations: tuple[tuple[str, str], ...]) -> Index:
    index, known = Index(), dict(abbreviations)
    for passage in body:
        index.add([spelt_out(passage.text, known)], passage.section.rpartition(":")[2])
    return index
