"""Files of papers: a table, PubMed XML, a list of references, or one whole paper."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain

from corpus.decoding import ascii_start, decode_text
from corpus.drafts import PaperDraft
from corpus.files import limits, values
from corpus.files.bibliographies import bibtex, csl, medline, ris
from corpus.files.bibliographies.kinds import LABELS, bibliography_kind
from corpus.files.bibliographies.references import NAMELESS, Note, Reference, papers_from
from corpus.files.columns import check_columns, known_keys, match_columns, rows_by_field
from corpus.files.problems import (
    BadRowsError,
    FieldError,
    Place,
    Problem,
    Row,
    counted,
    quoted,
    read_each,
)
from corpus.files.records import NO_ABSTRACT_YET, Addresses, authors_of, passages_of
from corpus.files.tables import Fields, Table, read_table
from corpus.fulltext.reading import is_whole_paper, read_paper
from corpus.links import identifiers_in
from corpus.links.dois import plain_doi
from corpus.models import Paper
from corpus.papers import gravest_notice, keys_of
from corpus.reading.tagged import without_markup
from corpus.services.pubmed import parse_pubmed_xml
from corpus.text import plain_line_ends, visible
from jobs.errors import UserError
from ml.papers import PaperFacts

# A record may speak of its notices in several fields at once, and a retraction must not be missed.
NOTICE_FIELDS: Fields = {
    "notice": ("notice", "retractionstatus"),
    "retracted": ("retracted", "isretracted", "retraction"),
    "concern": ("expressionofconcern",),
}
PAPER_FIELDS: Fields = {
    "abstract": ("abstract", "abstracttext", "abstractnote"),
    "title": ("title", "papertitle", "articletitle", "primarytitle", "titleprimary"),
    "url": ("url", "link", "paperurl", "href", "urls", "links"),
    "doi": ("doi",),
    "pmid": ("pmid", "pubmedid", "medlinepmid"),
    "pmcid": ("pmcid", "pmc"),
    "authors": ("authors", "author", "authorstring", "firstauthor"),
    "journal": ("journal", "journalbook", "publicationtitle", "sourcetitle"),
    "year": ("year", "publicationyear", "pubyear"),
    **NOTICE_FIELDS,
    "preprint": ("preprint", "ispreprint"),
    "species": ("species", "mesh", "meshterms"),
    "publication_types": ("publicationtypes", "publicationtype", "pubtypes", "studytype"),
}

NO_IDENTIFIER = "Papers that give no DOI, so that only a story marked as about them finds them"

# For each identifier: its form with the prefixes that people leave on, and an example.
_IDENTIFIERS = {
    "doi": (
        r"(?:doi:?\s*|(?:https?://)?(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S{1,280})",
        "10.1000/xyz",
    ),
    "pmid": (
        r"(?:(?:pmid|pubmed(?: id)?):?\s*|\S+nih\.gov/(?:pubmed/)?)?(\d{1,9})(?:/|[.,]0)?",
        "12345678",
    ),
    "pmcid": (r"(?:pmcid:?\s*|\S+/articles/)?(?:pmc)?(\d{1,9})/?", "PMC1234567"),
}
_READERS = {"medline": medline.read, "ris": ris.read, "bibtex": bibtex.read}
_YES, _NO = ("true", "yes", "y", "1"), ("false", "no", "n", "0", "none", "")
# By the stem that announces each. The gravest comes first.
_NOTICES = {"retract": "retracted", "withdraw": "retracted", "concern": "concern"}
_NOTICES |= {"correct": "corrected", "erratum": "corrected"}
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum):?", re.IGNORECASE)
_DENIAL = re.compile(r"not?[ _-]\w+")
_GROUPED_DIGITS = re.compile(r"\d{1,3}([., ]\d{3})+")
_EXPONENT = re.compile(r"(\d)[.,](\d+)[eE]\+?(\d{1,2})")


def _ignore(what: str, place: Place) -> None: ...


def read_papers(data: bytes, name: str, note: Note = _ignore) -> list[PaperDraft]:
    """Every paper in the file, or a UserError that lists the rows that cannot be read."""
    if is_paper_file(data, name):
        return [whole_paper(data, name, note)]
    if is_pubmed_xml(data):
        entries: list[PaperDraft | Problem] = [*pubmed_papers(data, name)]
    elif kind := bibliography_kind(data, name):
        entries = list(listed_papers(data, name, kind, note))
    elif csl.is_csl(table := read_table(data, name, known_keys(PAPER_FIELDS))):
        entries = list(csl_papers(table.rows(), note))
    else:
        check_columns(table, PAPER_FIELDS, {}, required_of_papers(table, {}))
        entries = list(papers_in(rows_by_field(table, PAPER_FIELDS, {}), note))
    if problems := [entry for entry in entries if isinstance(entry, Problem)]:
        raise BadRowsError(problems, "Mend the file of papers and try again.")
    if not entries:
        raise UserError(f"“{name}” holds no papers. Give one on each row, with its abstract.")
    return [entry for entry in entries if isinstance(entry, PaperDraft)]


def is_paper_file(data: bytes, name: str) -> bool:
    """A file that only claims to be one counts too, and is then refused for what it is."""
    return is_whole_paper(data) or name.lower().endswith((".pdf", ".nxml"))


def whole_paper(data: bytes, name: str, note: Note) -> PaperDraft:
    paper = read_paper(name, data)
    if not keys_of(paper):
        note(NO_IDENTIFIER, Place(name))
    return paper


def is_pubmed_xml(data: bytes) -> bool:
    return bool(re.match(r"\s*(<[?!][^>]*>\s*)*<Pubmed(Book)?Article", ascii_start(data)))


def pubmed_papers(data: bytes, name: str) -> list[PaperDraft]:
    limits.check_size(len(data), name)
    return list(parse_pubmed_xml(data))


def listed_papers(data: bytes, name: str, kind: str, note: Note) -> Iterator[PaperDraft | Problem]:
    """The papers in a list of references. `kind` is what `bibliography_kind` found."""
    limits.check_size(len(data), name)
    # Joined files have a byte-order mark at each seam. Copying brings other spaces and dashes.
    text = visible(plain_line_ends(decode_text(data, name))).replace("\xa0", " ")
    text = re.sub(r"(?m)^([A-Z][A-Z0-9 ]{3})[–—](?=\s)", r"\1-", text)
    entries = _READERS[kind](text, name)
    if (first := next(entries, None)) is None:
        raise UserError(f"“{name}” holds no entry in {LABELS[kind]}. Export it again.")
    return _some_papers(chain([first], entries), note)


def csl_papers(rows: Iterable[Row | Problem], note: Note) -> Iterator[PaperDraft | Problem]:
    return _some_papers(csl.read(rows), note)


def required_of_papers(table: Table, chosen: Mapping[str, str]) -> list[str]:
    """A table that plainly lists papers needs no abstracts, since those can be looked up."""
    matched = match_columns(table.columns, PAPER_FIELDS, chosen)
    is_list = "title" in matched or len(matched) == len(table.columns)
    return [] if is_list and not matched.keys().isdisjoint(_IDENTIFIERS) else ["abstract"]


def papers_in(
    rows: Iterable[Row | Problem], note: Note = _ignore
) -> Iterator[PaperDraft | Problem]:
    """A paper for each row, whose values are named after `PAPER_FIELDS`."""
    first_rows: dict[tuple[str, str], tuple[Row, PaperDraft]] = {}
    addresses = Addresses()

    def read(row: Row) -> PaperDraft:
        paper = _paper(row, addresses)
        if not paper.passages:
            note(NO_ABSTRACT_YET, row.place)
            return paper
        for field in ("url", *_IDENTIFIERS):
            if identifier := getattr(paper, field):
                first, same = first_rows.setdefault((field, identifier), (row, paper))
                if same.passages != paper.passages:
                    raise FieldError(field, f"{first.place} gives it another abstract. Keep one.")
        return paper

    return read_each(rows, read)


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


def _some_papers(
    entries: Iterable[Reference | Problem], note: Note
) -> Iterator[PaperDraft | Problem]:
    """Refuses a list that gives no paper at all."""
    left_out: list[Place] = []

    def noted(what: str, place: Place) -> None:
        note(what, place)
        if what == NAMELESS:
            left_out.append(place)

    count = 0
    for count, paper in enumerate(papers_from(entries, noted), 1):
        limits.check_rows(count, "The list of references")
        yield paper
    if left_out and not count:
        raise UserError(
            f"“{left_out[0].file}” lists {counted(len(left_out), 'reference')}, but none has a "
            "DOI, PMID or PMCID, or a URL with an abstract, so no link could lead to one. Add "
            "those in your reference manager, and export it again."
        )


def _described(given: Mapping[str, object]) -> PaperDraft:
    get = given.get
    return PaperDraft(
        title=without_markup(values.optional_text(get("title"), "title")),
        journal=values.optional_text(get("journal"), "journal"),
        notice=notice_in(given),
        is_preprint=_is_preprint(get("preprint")),
        species=_names(get("species"), "species"),
        publication_types=_names(get("publication_types"), "publication_types"),
    )


def _paper(row: Row, addresses: Addresses) -> PaperDraft:
    get = row.values.get
    year = values.whole_number(get("year"), "year")
    if year is not None and not 1500 <= year <= 2999:
        raise FieldError("year", f"{year} is not a year. Write it with four digits.")
    pmcid = _identifier(row, "pmcid")
    paper = replace(
        _described(row.values),
        passages=passages_of(get("abstract")),
        doi=_identifier(row, "doi").lower(),
        pmid=_identifier(row, "pmid"),
        pmcid=pmcid and f"PMC{pmcid}",
        year=year,
        authors=authors_of(get("authors")),
    )
    urls = values.addresses(get("url"), "url") or [values.hyperlink(get("title"))]
    paper = addresses.given_to(paper, list(filter(None, urls)))
    is_identified = paper.doi or paper.pmid or paper.pmcid or identifiers_in(paper.url)
    if not (is_identified or paper.url):
        raise FieldError("url", "No link could lead to it. Give a url, doi, pmid or pmcid.")
    if not (is_identified or paper.passages):
        raise FieldError("abstract", "It is missing. Fill it in, or give a doi, pmid or pmcid.")
    if not paper.passages and _TOTAL.fullmatch(paper.title):
        raise FieldError("title", "This is a row of totals, and no paper. Remove it.")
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
    # Screening tools write 0 where a record has none.
    if re.fullmatch(r"0([.,]0)?", written):
        return ""
    if field == "doi":
        in_url = identifiers_in(written) if written.startswith("http") else {}
        written = in_url.get("doi") or plain_doi(written.removesuffix(" [doi]"))
    form, example = _IDENTIFIERS[field]
    found = re.fullmatch(form, written, re.IGNORECASE | re.ASCII)
    if written and not found:
        raise FieldError(field, f"{quoted(written)} is not a {field.upper()}, such as {example}.")
    return found[1] if found else ""
