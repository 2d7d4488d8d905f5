"""Files of papers: a table with abstracts, or PubMed XML."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from corpus.drafts import PaperDraft, PassageDraft
from corpus.files import limits, values
from corpus.files.columns import check_columns, known_keys, match_columns, rows_by_field
from corpus.files.problems import BadRowsError, FieldError, Problem, Row, quoted, read_each
from corpus.files.tables import Fields, read_table
from corpus.models import Paper
from corpus.papers import gravest_notice
from corpus.reading import abstract_passages
from corpus.services.pubmed import parse_pubmed_xml
from jobs.errors import UserError
from ml.judging.records import PaperFacts

# A record may speak of its notices in several fields at once, and a retraction must not be missed.
NOTICE_FIELDS: Fields = {
    "notice": ("notice", "retractionstatus"),
    "retracted": ("retracted", "isretracted", "retraction"),
    "concern": ("expressionofconcern",),
}
PAPER_FIELDS: Fields = {
    "abstract": ("abstract", "abstracttext", "abstractnote"),
    "title": ("title", "papertitle", "articletitle"),
    "url": ("url", "link", "paperurl", "href"),
    "doi": ("doi",),
    "pmid": ("pmid", "pubmedid"),
    "pmcid": ("pmcid", "pmc"),
    "journal": ("journal", "journalbook", "publicationtitle", "sourcetitle"),
    "year": ("year", "publicationyear"),
    **NOTICE_FIELDS,
    "preprint": ("preprint", "ispreprint"),
    "species": ("species", "mesh", "meshterms"),
    "publication_types": ("publicationtypes", "publicationtype", "pubtypes", "studytype"),
}

# For each identifier: its form with the prefixes that people leave on, and an example.
_IDENTIFIERS = {
    "doi": (
        r"(?:doi:?\s*|(?:https?://)?(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S{1,280})",
        "10.1000/xyz",
    ),
    "pmid": (r"(?:pmid:?\s*|\S+nih\.gov/(?:pubmed/)?)?(\d{1,9})(?:/|[.,]0)?", "12345678"),
    "pmcid": (r"(?:pmcid:?\s*|\S+/articles/)?(?:pmc)?(\d{1,9})/?", "PMC1234567"),
}
_NO_ABSTRACT = re.compile(r"\[?(no abstract( available)?|abstract not available)\.?\]?", re.I)
_YES, _NO = ("true", "yes", "y", "1"), ("false", "no", "n", "0", "none", "")
# By the stem that announces each. The gravest comes first.
_NOTICES = {"retract": "retracted", "withdraw": "retracted", "concern": "concern"}
_NOTICES |= {"correct": "corrected", "erratum": "corrected"}
_DENIAL = re.compile(r"not?[ _-]\w+")
_GROUPED_DIGITS = re.compile(r"\d{1,3}([., ]\d{3})+")
_EXPONENT = re.compile(r"(\d)[.,](\d+)[eE]\+?(\d{1,2})")


def read_papers(data: bytes, name: str) -> list[PaperDraft]:
    """Every paper in the file, or a UserError that lists the rows that cannot be read."""
    if is_pubmed_xml(data):
        entries: list[PaperDraft | Problem] = [*pubmed_papers(data, name)]
    else:
        table = read_table(data, name, known_keys(PAPER_FIELDS))
        check_columns(table, PAPER_FIELDS, {}, required=["abstract"])
        entries = list(papers_in(rows_by_field(table, PAPER_FIELDS, {})))
    if problems := [entry for entry in entries if isinstance(entry, Problem)]:
        raise BadRowsError(problems, "Mend the file of papers and try again.")
    if not entries:
        raise UserError(f"“{name}” holds no papers. Give one on each row, with its abstract.")
    return [entry for entry in entries if isinstance(entry, PaperDraft)]


def is_pubmed_xml(data: bytes) -> bool:
    start = data[:4096].replace(b"\0", b"")  # The same test then serves for UTF-16.
    return bool(re.match(rb"[\x80-\xff\s]*(<[?!][^>]*>\s*)*<Pubmed(Book)?Article", start))


def pubmed_papers(data: bytes, name: str) -> list[PaperDraft]:
    limits.check_size(len(data), name)
    return list(parse_pubmed_xml(data))


def papers_in(rows: Iterable[Row | Problem]) -> Iterator[PaperDraft | Problem]:
    """A paper for each row, whose values are named after `PAPER_FIELDS`."""
    first_rows: dict[tuple[str, str], tuple[Row, PaperDraft]] = {}

    def read(row: Row) -> PaperDraft:
        paper = _paper(row)
        for field in ("url", *_IDENTIFIERS):
            if identifier := getattr(paper, field):
                first, same = first_rows.setdefault((field, identifier), (row, paper))
                if same.passages != paper.passages:
                    raise FieldError(field, f"{first.place} gives it another abstract. Keep one.")
        return paper

    return read_each(rows, read)


def passages_of(abstract: object) -> tuple[PassageDraft, ...]:
    """An abstract given as one text, or as a JSON list of its sentences."""
    if not isinstance(abstract, list):
        text = values.optional_text(abstract, "abstract")
        try:
            return abstract_passages(text) if text and not _NO_ABSTRACT.fullmatch(text) else ()
        except UserError as error:
            raise FieldError("abstract", str(error)) from error
    sentences = (values.text(sentence, "abstract") for sentence in abstract)
    return tuple(PassageDraft(sentence) for sentence in sentences if sentence)


def identified_url(row: Row) -> str:
    """The address of the paper that a row's `doi`, `pmid` or `pmcid` names."""
    if url := values.address(row.values.get("doi"), "doi"):
        return url
    if pmid := _identifier(row, "pmid"):
        return Paper(pmid=pmid).url
    pmcid = _identifier(row, "pmcid")
    return pmcid and Paper(pmcid=f"PMC{pmcid}").url


def paper_facts(record: Mapping[str, object]) -> PaperFacts:
    """What flags need of one JSON object, which has a file's keys but need not name its paper."""
    given = {field: record[key] for field, key in match_columns(record, PAPER_FIELDS).items()}
    paper = _described(given)
    return PaperFacts(
        title=paper.title,
        journal=paper.journal,
        doi=values.optional_text(given.get("doi"), "doi"),
        notice=paper.notice,
        is_preprint=paper.is_preprint,
        publication_types=paper.publication_types,
        species=paper.species,
    )


def notice_in(given: Mapping[str, object]) -> str:
    return gravest_notice(_notice(given.get(field), field) for field in NOTICE_FIELDS)


def _described(given: Mapping[str, object]) -> PaperDraft:
    get = given.get
    return PaperDraft(
        title=values.optional_text(get("title"), "title"),
        journal=values.optional_text(get("journal"), "journal"),
        notice=notice_in(given),
        is_preprint=_is_preprint(get("preprint")),
        species=_names(get("species"), "species"),
        publication_types=_names(get("publication_types"), "publication_types"),
    )


def _paper(row: Row) -> PaperDraft:
    get = row.values.get
    year = values.whole_number(get("year"), "year")
    if year is not None and not 1500 <= year <= 2999:
        raise FieldError("year", f"{year} is not a year. Write it with four digits.")
    pmcid = _identifier(row, "pmcid")
    paper = replace(
        _described(row.values),
        passages=passages_of(get("abstract")),
        url=values.address(get("url"), "url") or values.hyperlink(get("title")),
        doi=_identifier(row, "doi").lower(),
        pmid=_identifier(row, "pmid"),
        pmcid=pmcid and f"PMC{pmcid}",
        year=year,
    )
    if not paper.passages:
        raise FieldError("abstract", "It is missing or empty. Fill it in.")
    if not (paper.url or paper.doi or paper.pmid or paper.pmcid):
        raise FieldError("url", "No link could lead to it. Give a url, doi, pmid or pmcid.")
    return paper


def _word(value: object, field: str) -> str:
    return (str(value) if isinstance(value, bool) else values.optional_text(value, field)).lower()


def _notice(value: object, field: str) -> str:
    word = _word(value, field)
    if word in _NO or _DENIAL.fullmatch(word):
        return ""
    if word in _YES:
        return "concern" if field == "concern" else "retracted"
    if notice := next((notice for stem, notice in _NOTICES.items() if stem in word), None):
        return notice
    raise FieldError(field, f"{quoted(word)} is not “retracted”, “concern” or “corrected”.")


def _is_preprint(value: object) -> bool:
    word = _word(value, "preprint")
    if word not in (*_YES, *_NO, "preprint"):
        raise FieldError("preprint", f"{quoted(word)} is not “yes” or “no”.")
    return word not in _NO


def _names(value: object, field: str) -> tuple[str, ...]:
    """A JSON list, or one text with semicolons."""
    listed = value if isinstance(value, list) else values.optional_text(value, field).split(";")
    return tuple(filter(None, (values.text(name, field) for name in listed)))


def _identifier(row: Row, field: str) -> str:
    written = unicodedata.normalize("NFKC", values.optional_text(row.values.get(field), field))
    if _GROUPED_DIGITS.fullmatch(written):
        written = re.sub(r"\D", "", written)
    # A spreadsheet's 3.1E+07 has lost digits, unless it shows as many as its exponent says.
    elif (found := _EXPONENT.fullmatch(written)) and len(found[2]) == int(found[3]):
        written = found[1] + found[2]
    form, example = _IDENTIFIERS[field]
    found = re.fullmatch(form, written, re.IGNORECASE | re.ASCII)
    if written and not found:
        raise FieldError(field, f"{quoted(written)} is not a {field.upper()}, such as {example}.")
    return found[1] if found else ""
