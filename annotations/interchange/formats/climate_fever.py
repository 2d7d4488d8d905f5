"""CLIMATE-FEVER (Diggelmann et al. 2020): claims that cite nothing, with labelled evidence."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from annotations.interchange.reading import Entry, Reading, checked_sentence
from annotations.interchange.records import (
    AnswerRecord,
    ClaimRecord,
    Document,
    EvidenceRecord,
    Judgement,
    RatedClaim,
    RatingRecord,
    Task,
)
from corpus.drafts import SentenceDraft
from corpus.evidence.files import wikipedia_url
from corpus.files import values
from corpus.files.problems import FieldError, Problem, Row, quoted, read_each
from corpus.files.shapes import from_json
from corpus.files.tables import column_key

MAX_EVIDENCE = 200

# An undecided sentence neither supports nor rules out its claim, which is left uncertain.
RATINGS = {
    "supports": RatingRecord(5),
    "refutes": RatingRecord(2, contradicts=True),
    "notenoughinfo": RatingRecord(3),
}


@dataclass(frozen=True)
class _Evidence:
    evidence: str
    evidence_label: str
    article: str = ""


def read(rows: Iterable[Row | Problem], reading: Reading) -> Iterator[Entry]:
    reading.notes.say(
        "SUPPORTS is stored as a rating of 5, NOT_ENOUGH_INFO as 3, and REFUTES as 2 with the "
        "“contradicts” mark. Single votes are left out, and verdicts are worked out again."
    )
    author = replace(reading, file_author="CLIMATE-FEVER").author
    return read_each(rows, lambda row: _document(row, author))


def _document(row: Row, author: str) -> Document:
    text = checked_sentence(values.required_text(row.values.get("claim"), "claim").strip(), "claim")
    listed = from_json(list[_Evidence], row.values.get("evidences"), "evidences")
    if not 0 < len(listed) <= MAX_EVIDENCE:
        raise FieldError("evidences", f"Give from 1 to {MAX_EVIDENCE} sentences of evidence.")
    evidence, ratings = [], []
    for number, each in enumerate(listed):
        path = f"evidences[{number}]"
        if (label := column_key(each.evidence_label)) not in RATINGS:
            raise FieldError(
                f"{path}.evidence_label",
                f"{quoted(each.evidence_label)} is not SUPPORTS, REFUTES or NOT_ENOUGH_INFO.",
            )
        passage = values.required_text(each.evidence, f"{path}.evidence").strip()
        evidence.append(EvidenceRecord(passage, each.article.strip(), wikipedia_url(each.article)))
        ratings.append(RATINGS[label])
    task = Task([AnswerRecord(author, Judgement(ratings=tuple(ratings)))])
    rated = RatedClaim(ClaimRecord(0, ((0, len(text)),)), task, evidence=tuple(evidence))
    return Document((SentenceDraft(text),), uncited=[rated])
