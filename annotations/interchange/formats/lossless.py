"""The project's own JSON lines: one article on each line, with all that was said about it."""

from collections.abc import Iterable, Iterator

from annotations.interchange.checks import checked
from annotations.interchange.reading import Entry, Reading
from annotations.interchange.records import Document
from corpus.files import values
from corpus.files.problems import FieldError, Problem, Row, quoted, read_each
from corpus.files.shapes import from_json, to_json
from corpus.files.writing import json_lines_chunks

KEY, VERSION = "factcheck", 1


def read(rows: Iterable[Row | Problem], reading: Reading) -> Iterator[Entry]:
    return read_each(rows, _document)


def write(documents: Iterable[Document]) -> Iterator[bytes]:
    return json_lines_chunks({KEY: VERSION, **to_json(document)} for document in documents)


def _document(row: Row) -> Document:
    if (version := values.whole_number(row.values.get(KEY), KEY)) is None:
        raise FieldError(KEY, f'It is missing. Give each line "{KEY}": {VERSION}.')
    if version != VERSION:
        raise FieldError(
            KEY, f"The format's version is {quoted(version)}, and this Factcheck reads {VERSION}."
        )
    return checked(from_json(Document, row.values))
