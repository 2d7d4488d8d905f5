"""CSL-JSON, as Zotero, pandoc and doi.org write it. It is JSON, so the table reader parses it."""

from collections.abc import Iterable, Iterator

from corpus.files import values
from corpus.files.bibliographies.references import Reference
from corpus.files.problems import Problem, Row, read_each
from corpus.files.tables import Table

_OWN_KEYS = {"container-title", "issued", "citation-key", "publisher-place"}
_OWN_TYPES = ("article-journal", "paper-conference")


def is_csl(table: Table) -> bool:
    if "type" not in table.columns or "text" in table.columns:
        return False
    types = (row.values.get("type") for row in table.sample())
    return not _OWN_KEYS.isdisjoint(table.columns) or any(each in _OWN_TYPES for each in types)


def read(rows: Iterable[Row | Problem]) -> Iterator[Reference | Problem]:
    return read_each(rows, _reference)


def _reference(row: Row) -> Reference:
    def text(key: str) -> str:
        value = row.values.get(key, row.values.get(key.lower()))
        # Crossref gives titles as lists.
        return values.optional_text(
            next(iter(value), "") if isinstance(value, list) else value, key
        )

    return Reference(
        row.place,
        title=text("title"),
        abstract=row.values.get("abstract"),
        journal=text("container-title"),
        date=row.values.get("issued"),
        doi=text("DOI"),
        pmid=text("PMID"),
        pmcid=text("PMCID"),
        urls=[text("URL")],
        notes=[text("note")],
        authors=row.values.get("author"),
    )
