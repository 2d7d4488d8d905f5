"""The support files of Zuo et al. (2022): a claim, a sentence of its abstract and a score."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from annotations.interchange.reading import Entry, Reading, checked_sentence, score
from annotations.interchange.records import (
    AnswerRecord,
    ClaimRecord,
    Document,
    Judgement,
    LinkRecord,
    RatedClaim,
    RatingRecord,
    Task,
    span_task,
)
from corpus.drafts import PaperDraft, PassageDraft, SentenceDraft
from corpus.files import values
from corpus.files.problems import FieldError, Place, Problem, Row
from corpus.files.tables import Fields
from corpus.files.writing import encoded, spreadsheet_safe

FIELDS: Fields = {
    "claim": ("sentence1", "claim"),
    "passage": ("sentence2", "passage", "evidence"),
    "score": ("score", "rating"),
    "index": ("index",),
}


@dataclass(frozen=True)
class Pair:
    place: Place
    claim: str
    passage: str
    ratings: Mapping[tuple[str, str], RatingRecord]  # By the answer's author and kind.
    # It begins an abstract even if the pair before it has the same claim.
    is_first: bool = False


@dataclass(frozen=True)
class BadPair:
    problem: Problem
    claim: str = ""  # Empty if not even that could be read.
    is_first: bool = False


def read(rows: Iterable[Row | Problem], reading: Reading) -> Iterator[Entry]:
    index = ""

    def pair(row: Row | Problem) -> Pair | BadPair:
        nonlocal index
        if isinstance(row, Problem):
            return BadPair(row)
        get, claim = row.values.get, ""
        previous, index = index, str(get("index")).strip().removesuffix(".0")
        is_first = index == "1" and previous != "0"
        try:
            claim = pair_text(get("claim"), "claim")
            passage, given = pair_text(get("passage"), "passage"), score(get("score"), "score")
        except FieldError as error:
            return BadPair(error.at(row.place), claim, is_first)
        ratings = {} if given is None else {(reading.author, "annotation"): RatingRecord(given)}
        return Pair(row.place, claim, passage, ratings, is_first)

    return documents_from(map(pair, rows), reading, "score")


def pair_text(value: object, field: str) -> str:
    return checked_sentence(values.required_text(value, field).strip(), field)


def documents_from(
    pairs: Iterable[Pair | BadPair], reading: Reading, field: str
) -> Iterator[Entry]:
    """Consecutive pairs with one claim form one abstract, which a bad pair spoils as a whole."""
    group: list[Pair | BadPair] = []
    claim = ""
    for pair in pairs:
        if claim and pair.claim and (pair.claim != claim or pair.is_first):
            yield from _abstract(group, reading, field)
            group = []
        group.append(pair)
        claim = pair.claim or claim
    if group:
        yield from _abstract(group, reading, field)


def _abstract(group: list[Pair | BadPair], reading: Reading, field: str) -> Iterator[Entry]:
    pairs = [pair for pair in group if isinstance(pair, Pair)]
    authors = list(dict.fromkeys(author for pair in pairs for author in pair.ratings))
    problems = [pair.problem for pair in group if isinstance(pair, BadPair)] + [
        Problem(pair.place, field, f"It is missing, but “{missing[0]}” rated the other passages.")
        for pair in pairs
        if (missing := [author[0] for author in authors if author not in pair.ratings])
    ]
    if problems:
        yield from problems
        left = {pair.place for pair in pairs} - {problem.place for problem in problems}
        if left:
            what = "Good rows left out with a bad row of the same abstract"
            reading.notes.count(what, pairs[0].place, len(left))
        return

    text = pairs[0].claim
    claim = ClaimRecord(0, ((0, len(text)),))
    paper = PaperDraft(passages=tuple(PassageDraft(pair.passage) for pair in pairs))
    answers = [
        AnswerRecord(name, Judgement(ratings=tuple(p.ratings[name, kind] for p in pairs)), kind)
        for name, kind in authors
    ]
    rated = RatedClaim(claim, Task(answers), paper.passages)
    link = LinkRecord(0, 0, len(text), "", paper, span_task(reading.author, [claim]), [rated])
    yield Document((SentenceDraft(text),), links=[link])


def write(documents: Iterable[Document]) -> Iterator[bytes]:
    """Write pairs as tab-separated rows with no quoting, as in the published files."""

    def lines() -> Iterator[str]:
        yield "index\tsentence1\tsentence2\tscore\n"
        index, previous = 0, ""
        for document in documents:
            for rated in document.rated_claims():
                if not rated.task.settled:
                    continue
                claim = _cell(document.text_of(rated.claim))
                # Only a new count tells a claim's second abstract from more of its first.
                index, previous = 0 if claim == previous else index, claim
                for passage, rating in zip(rated.passages, rated.task.settled.ratings, strict=True):
                    index += 1
                    yield f"{index}\t{claim}\t{_cell(passage)}\t{float(rating.score)}\n"

    return encoded(lines())


def _cell(text: str) -> str:
    return spreadsheet_safe(re.sub(r"[\t\r\n]+", " ", text).strip())
