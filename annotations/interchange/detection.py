"""Which format a file is in, and the reader for it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from annotations.interchange.formats import (
    climate_fever,
    doccano,
    label_studio,
    lossless,
    pairs,
    sentences,
    span_columns,
)
from annotations.interchange.reading import Entry, ImportOptions, Reading
from corpus.decoding import decode_text
from corpus.files.archives import Member, is_zip
from corpus.files.bibliographies import csl, kinds
from corpus.files.columns import check_columns, known_keys, match_columns, rows_by_field
from corpus.files.json_rows import looks_like_json
from corpus.files.papers import (
    PAPER_FIELDS,
    csl_papers,
    is_paper_file,
    is_pubmed_xml,
    listed_papers,
    papers_in,
    pubmed_papers,
    required_of_papers,
    whole_paper,
)
from corpus.files.problems import Problem, Row, quoted
from corpus.files.tables import JSON_SUFFIXES, Fields, Table, column_key, table_in
from corpus.files.text import Text
from corpus.reading import read_article
from corpus.reading.readers import ARTICLE_SUFFIXES
from corpus.reading.word import is_word
from jobs.errors import UserError

PAGE_SUFFIXES = ARTICLE_SUFFIXES
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", *JSON_SUFFIXES)
# In a zip or a folder, files with any other ending are left out.
SUFFIXES = (*PAGE_SUFFIXES, *TABLE_SUFFIXES, *kinds.SUFFIXES, ".txt", ".xml", ".nxml", ".conll")


@dataclass(frozen=True)
class Format:
    label: str
    read_rows: Callable[[Iterable[Row | Problem], Reading], Iterator[Entry]] | None = None
    # A format with fields is a table whose columns the user may map.
    fields: Fields = field(default_factory=dict)
    required: Sequence[str] = ()


FORMATS = {
    "sentences": Format("Table of sentences", sentences.read, sentences.FIELDS, ["text"]),
    "papers": Format(
        "Table of papers", lambda rows, reading: papers_in(rows, reading.notes.count), PAPER_FIELDS
    ),
    "paper": Format("Whole paper, as PDF or JATS"),
    "pubmed": Format("PubMed XML"),
    **{kind: Format(label) for kind, label in kinds.LABELS.items()},
    "csl-json": Format("CSL-JSON", lambda rows, reading: csl_papers(rows, reading.notes.count)),
    "article": Format("Article"),
    "jsonl": Format("Factcheck JSON lines", lossless.read),
    "beyond-belief-columns": Format("Beyond Belief columns"),
    "beyond-belief-pairs": Format(
        "Beyond Belief pairs", pairs.read, pairs.FIELDS, ["claim", "passage"]
    ),
    "climate-fever": Format("CLIMATE-FEVER", climate_fever.read),
    "brat": Format("brat"),
    "doccano": Format("doccano", doccano.read),
    "label-studio": Format("Label Studio", label_studio.read),
}


@dataclass(frozen=True)
class Source:
    """One file, with its format known."""

    member: Member
    format: str
    table: Table | None = None

    def entries(self, reading: Reading, row_limit: int | None = None) -> Iterator[Entry]:
        if self.table:
            return self._from_rows(self.table, reading, row_limit)
        data, name = self.member.read(), self.member.name
        if self.format == "paper":
            return iter([whole_paper(data, name, reading.notes.count)])
        if self.format == "pubmed":
            return iter(pubmed_papers(data, name))
        if self.format in kinds.LABELS:
            return islice(listed_papers(data, name, self.format, reading.notes.count), row_limit)
        if self.format == "article":
            return iter([read_article(data, name=name)])
        read = span_columns.read(decode_text(data, name), name, reading)
        return islice(read, row_limit)

    def _from_rows(self, table: Table, reading: Reading, row_limit: int | None) -> Iterator[Entry]:
        form, chosen = FORMATS[self.format], reading.options.columns
        assert form.read_rows
        for note in table.notes:
            reading.notes.say(note)
        if not form.fields:
            return form.read_rows(islice(table.rows(), row_limit), reading)
        required = required_of_papers(table, chosen) if self.format == "papers" else form.required
        check_columns(table, form.fields, chosen, required)
        used = match_columns(table.columns, form.fields, chosen).values()
        if unused := [quoted(column) for column in table.columns if column not in used]:
            reading.notes.say(f"Columns that were not read: {', '.join(unused[:30])}.")
        return form.read_rows(islice(rows_by_field(table, form.fields, chosen), row_limit), reading)


def open_source(member: Member, options: ImportOptions) -> Source:
    """Open a file and find its format. brat's pairs of files are opened elsewhere."""
    form = options.format or _format_of_text(member, options)
    if form and not FORMATS[form].read_rows:
        return Source(member, form)
    table = _table(member, options)
    return Source(member, form or _format_of_table(table, options), table)


def _format_of_text(member: Member, options: ImportOptions) -> str:
    """Empty for a file of rows, whose format only its columns can tell."""
    start = member.start()
    if is_paper_file(start, member.name):
        return "paper"
    if is_pubmed_xml(start):
        return "pubmed"
    if kind := kinds.bibliography_kind(start, member.name):
        return kind
    if member.suffix in PAGE_SUFFIXES or (is_zip(start) and is_word(member.read())):
        return "article"
    if member.suffix == ".xml":
        raise UserError(
            f"“{member.name}” is not PubMed XML or JATS. Export it from PubMed, or as a table."
        )
    if is_zip(start) or member.suffix in (".xls", ".xlsx", *JSON_SUFFIXES):
        return ""
    text = Text(member).start
    if span_columns.looks_like_columns(text):
        return "beyond-belief-columns"
    if member.suffix in TABLE_SUFFIXES or looks_like_json(text) or options.columns:
        return ""
    # Excel saves its "Unicode text" tables as .txt.
    with suppress(UserError):
        keys = set(map(column_key, _table(member, options).columns))
        if len(keys & _known_keys(options)) > 1:
            return ""
    return "article"


def _format_of_table(table: Table, options: ImportOptions) -> str:
    sample = table.sample()

    def has(fields: Fields, *names: str) -> bool:
        chosen = {name: column for name, column in options.columns.items() if name in fields}
        return set(names) <= set(match_columns(table.columns, fields, chosen))

    if lossless.KEY in table.columns:
        return "jsonl"
    if {"claim", "evidences"} <= set(table.columns):
        return "climate-fever"
    if csl.is_csl(table) and not options.columns:
        return "csl-json"
    if any(map(label_studio.is_task, sample)):
        return "label-studio"
    if any(map(doccano.has_spans, sample)) and not options.columns:
        return "doccano"
    if has(sentences.FIELDS, "text") and not has(pairs.FIELDS, "claim", "passage", "score"):
        return "sentences"
    is_numbered = {"sentence1", "sentence2"} & set(map(column_key, table.columns))
    if is_numbered or has(pairs.FIELDS, "claim", "passage"):
        return "beyond-belief-pairs"
    # With an anchor or a claim, it is a table of sentences whose text has another name.
    of_sentences = has(sentences.FIELDS, "anchor") or has(sentences.FIELDS, "claim")
    is_listed = not required_of_papers(table, options.columns)
    is_papers = is_listed or has(PAPER_FIELDS, "abstract") or has(PAPER_FIELDS, "pmid")
    return "papers" if is_papers and not of_sentences else "sentences"


def _table(member: Member, options: ImportOptions) -> Table:
    return table_in(member, _known_keys(options), options.sheet)


def _known_keys(options: ImportOptions) -> set[str]:
    return known_keys(*(form.fields for form in FORMATS.values()), chosen=options.columns)
