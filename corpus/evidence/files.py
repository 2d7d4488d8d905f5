"""Reading what people bring to the evidence library: pages, tables, and zips of those."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import quote

from corpus.decoding import decode_text
from corpus.evidence.records import DocumentDraft
from corpus.files import values
from corpus.files.archives import Member, is_zip
from corpus.files.bibliographies import csl, kinds
from corpus.files.columns import check_columns, known_keys, match_columns, rows_by_field
from corpus.files.json_rows import looks_like_json
from corpus.files.papers import (
    NOTICE_FIELDS,
    PAPER_FIELDS,
    identified_url,
    is_pubmed_xml,
    notice_in,
    read_papers,
)
from corpus.files.problems import Place, Problem, Row, read_each
from corpus.files.shapes import from_json
from corpus.files.tables import JSON_SUFFIXES, Fields, column_key, read_table
from corpus.models import Paper, Sentence
from corpus.reading import read_article, split_sentences
from corpus.reading.readers import ARTICLE_SUFFIXES
from corpus.reading.tagged import has_tags, markup_passages
from corpus.reading.word import is_word
from corpus.text import one_line
from jobs.errors import UserError
from ml.progress import OnProgress, Progress

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", *JSON_SUFFIXES)
PAGE_SUFFIXES = (*ARTICLE_SUFFIXES, ".txt")
SUFFIXES = (*TABLE_SUFFIXES, *PAGE_SUFFIXES, *kinds.SUFFIXES, ".xml")
MAX_HEADER_WORDS = 4

FIELDS: Fields = {
    "text": (
        *("text", *PAPER_FIELDS["abstract"], "evidence", "passage", "sentence", "sentences"),
        *("content", "contents", "body", "snippet"),
    ),
    "title": (*PAPER_FIELDS["title"], "sourcetitle", "headline", "article"),
    "url": (*PAPER_FIELDS["url"], "sourceurl"),
    **{name: PAPER_FIELDS[name] for name in ("doi", "pmid", "pmcid")},
    **NOTICE_FIELDS,
    # CLIMATE-FEVER's sentences for one claim.
    "evidences": ("evidences",),
}


@dataclass
class Contents:
    documents: list[DocumentDraft] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # The files of other kinds in a zip or a folder.
    left_out: int = 0


@dataclass(frozen=True)
class _WikipediaSentence:
    evidence: str
    article: str = ""


def read_documents(members: Sequence[Member], name: str, on_progress: OnProgress) -> Contents:
    is_alone = [member.name for member in members] == [name]
    readable = members if is_alone else [member for member in members if _is_readable(member)]
    contents = Contents(left_out=len(members) - len(readable))
    for done, member in enumerate(readable):
        on_progress(Progress(stage="reading", done=done, total=len(readable), message="Reading…"))
        try:
            for entry in _read(member):
                if isinstance(entry, Problem):
                    contents.problems.append(entry)
                elif entry.sentences:
                    contents.documents.append(entry)
        except UserError as error:
            if is_alone:
                raise
            contents.problems.append(Problem(Place(member.name), "", str(error)))
    return contents


def wikipedia_url(title: str) -> str:
    page = quote(unicodedata.normalize("NFC", "_".join(title.split())))
    return page and f"https://en.wikipedia.org/wiki/{page}"


def sentences_in(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (one_line(text[a:b]) for a, b in split_sentences(text))))


def _is_readable(member: Member) -> bool:
    # A browser keeps a saved page's frames in a folder with this ending.
    folders = PurePosixPath(member.name).parts[:-1]
    return member.suffix in SUFFIXES and not any(each.endswith("_files") for each in folders)


def _read(member: Member) -> Iterator[DocumentDraft | Problem]:
    data, name = member.read(), member.name
    if is_pubmed_xml(data) or kinds.bibliography_kind(data, name):
        yield from _read_abstracts(data, name)
    elif _is_table(member, data):
        yield from _read_table(data, name)
    else:
        yield _read_page(data, name)


def _read_abstracts(data: bytes, name: str) -> Iterator[DocumentDraft]:
    papers = [paper for paper in read_papers(data, name) if paper.passages]
    if not papers:
        raise UserError(f"“{name}” lists papers, but no abstracts. Export it with its abstracts.")
    for paper in papers:
        if paper.notice != Paper.Notice.RETRACTED:
            sentences = tuple(passage.text for passage in paper.passages)
            url = Paper(doi=paper.doi, pmid=paper.pmid, pmcid=paper.pmcid).url or paper.url
            yield DocumentDraft(sentences, paper.title, url, name)


def _is_table(member: Member, data: bytes) -> bool:
    if is_word(data, member.suffix):
        return False
    if member.suffix in TABLE_SUFFIXES or is_zip(data):
        return True
    if member.suffix in SUFFIXES and member.suffix != ".txt":
        return False
    if looks_like_json(decode_text(data, member.name)):
        return True
    # Excel names its tab-separated files .txt. Prose has commas too, but long pieces between them.
    try:
        columns = read_table(data, member.name, known_keys(FIELDS)).columns
    except UserError:
        return False
    is_header = len(columns) > 1 and all(len(name.split()) <= MAX_HEADER_WORDS for name in columns)
    return is_header and "text" in match_columns(columns, FIELDS)


def _read_page(data: bytes, name: str) -> DocumentDraft:
    page = read_article(data, name=name)
    body = tuple(one_line(each.text) for each in page.sentences if each.kind == Sentence.Kind.BODY)
    if not body:
        raise UserError(f"“{name}” has only headings or references. Give a file with sentences.")
    # A text with no title is given its opening words, which say nothing of its other sentences.
    is_untitled = body[0].startswith(page.title.removesuffix("…")) and (
        page.title == body[0] or page.title.endswith("…")
    )
    return DocumentDraft(body, "" if is_untitled else page.title, page.url, name)


def _read_table(data: bytes, name: str) -> Iterator[DocumentDraft | Problem]:
    table = read_table(data, name, known_keys(FIELDS))
    if csl.is_csl(table):
        yield from _read_abstracts(data, name)
        return
    if "evidences" not in match_columns(table.columns, FIELDS):
        check_columns(table, FIELDS, {}, required=["text"])
    column = match_columns(table.columns, FIELDS).get("text", "")
    read = partial(_excerpts, name=name, is_abstract=column_key(column) in PAPER_FIELDS["abstract"])
    for entry in read_each(rows_by_field(table, FIELDS, {}), read):
        yield from [entry] if isinstance(entry, Problem) else entry


def _excerpts(row: Row, name: str, is_abstract: bool) -> list[DocumentDraft]:
    get = row.values.get
    if notice_in(row.values) == Paper.Notice.RETRACTED:
        return []
    if "evidences" in row.values:
        listed = from_json(list[_WikipediaSentence], get("evidences"), "evidences")
        cited = [(one_line(each.evidence), one_line(each.article)) for each in listed]
        return [
            DocumentDraft((text,), title, wikipedia_url(title), name, is_excerpt=True)
            for text, title in cited
            if text
        ]
    if isinstance(given := get("text"), list):
        sentences = tuple(filter(None, (one_line(values.text(each, "text")) for each in given)))
    else:
        text = values.required_text(given, "text")
        is_tagged = is_abstract and has_tags(text)
        sentences = (
            tuple(p.text for p in markup_passages(text)) if is_tagged else sentences_in(text)
        )
    title = one_line(values.optional_text(get("title"), "title"))
    urls = values.addresses(get("url"), "url")
    url = urls[0] if urls else values.hyperlink(get("title")) or identified_url(row)
    return [DocumentDraft(sentences, title, url, name, is_excerpt=True)]
