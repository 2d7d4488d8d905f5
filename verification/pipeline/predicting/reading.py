"""From input lines to examples."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from corpus.files.papers import paper_facts
from corpus.files.problems import FieldError
from corpus.fulltext.drafts import Block
from corpus.fulltext.outline import with_marks
from corpus.fulltext.passages import body_of, check_length
from corpus.reading import abstract_passages
from jobs.errors import UserError
from ml.judging.records import CitedClaim
from ml.papers import BodyText, PaperFacts
from ml.records import EvidenceExample, SentenceExample, SpanExample
from verification.models import Task

Row = dict[str, Any]


def read_examples(task: str, text: str) -> Iterator[Any]:
    # Not `splitlines`, which also breaks at characters that JSON allows inside a string.
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if not isinstance(row, dict):
                raise UserError("it must be a JSON object")
            yield READERS[task](row)
        except (ValueError, RecursionError) as error:
            raise UserError(
                f"Line {number} is not JSON ({error}). Give one object a line."
            ) from error
        except UserError as error:
            raise UserError(f"Line {number}: {str(error).rstrip('.')}.") from error


def _span_example(row: Row) -> SpanExample:
    text = _string(row, "text")
    match row.get("link"):
        case [int(start), int(end)] if 0 <= start <= end <= len(text):
            return SpanExample(text, (start, end))
    raise UserError(f"“link” must be [start, end], within the text's {len(text)} characters")


def _cited_claim(row: Row) -> CitedClaim:
    claim = _string(row, "claim")
    sections: tuple[str, ...] = ()
    if isinstance(whole := row.get("abstract"), str):
        parts = abstract_passages(whole)
        passages, sections = tuple(it.text for it in parts), tuple(it.section for it in parts)
    else:
        passages = _strings(row, "abstract")
    paper = _paper_facts(row.get("paper") or {})
    sentence, before = (_optional_string(row, key) for key in ("sentence", "before"))
    return CitedClaim(claim, passages, sections, sentence, paper, before, body=_body(row))


def _body(row: Row) -> tuple[BodyText, ...]:
    """Cut into sentences and without its reference markers, as a paper's file would be."""
    parts = row.get("body") or []
    if not isinstance(parts, list) or not all(isinstance(part, dict) for part in parts):
        raise UserError("“body” must be a list of objects, each with “text” and “section”")
    texts = [_string(part, "text") for part in parts]
    check_length(sum(map(len, texts)), "body")
    return tuple(
        BodyText(passage.text, _optional_string(part, "section"), passage.cites_others)
        for part, block in zip(parts, with_marks([Block(text) for text in texts]), strict=True)
        for passage in body_of([block])
    )


def _paper_facts(paper: object) -> PaperFacts:
    if not isinstance(paper, dict):
        raise UserError("“paper” must be an object")
    try:
        return paper_facts(paper)
    except FieldError as error:
        raise UserError(f"the paper's “{error.field}”: {error.message.rstrip('.')}") from error


def _sentence_example(row: Row) -> SentenceExample:
    return SentenceExample(_string(row, "text"))


def _evidence_example(row: Row) -> EvidenceExample:
    return EvidenceExample(_string(row, "claim"), _strings(row, "evidence"))


def _string(row: Row, key: str) -> str:
    if not isinstance(value := row.get(key), str):
        raise UserError(f"“{key}” is missing, or is not a string")
    return value


def _optional_string(row: Row, key: str) -> str:
    return "" if row.get(key) is None else _string(row, key)


def _strings(row: Row, key: str) -> tuple[str, ...]:
    match row.get(key):
        case list(strings) if all(isinstance(string, str) for string in strings):
            return tuple(strings)
    raise UserError(f"“{key}” must be a list of strings")


READERS: dict[str, Callable[[Row], Any]] = {
    Task.SPANS: _span_example,
    Task.SUPPORT: _cited_claim,
    Task.JUDGE: _cited_claim,
    Task.CHECKWORTHY: _sentence_example,
    Task.SELECTION: _evidence_example,
    Task.STANCE: _evidence_example,
    Task.STRENGTH: _sentence_example,
}
