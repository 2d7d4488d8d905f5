"""From the entries of any list of references to papers."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from corpus.drafts import PaperDraft
from corpus.files.problems import FieldError, Place, Problem
from corpus.files.records import NO_ABSTRACT_YET, Addresses, authors_of, passages_of
from corpus.links import Ids, clean_ids, id_keys, identifiers_in
from corpus.links.dois import plain_doi
from corpus.links.urls import web_url
from corpus.reading.tagged import without_markup
from corpus.services.base import year_in

# Told what was assumed or left out, and where.
Note = Callable[[str, Place], None]

NAMELESS = "Entries left out, as they have no DOI, PMID or PMCID, nor a URL with an abstract"
REPEATED = "Entries left out, as an earlier one gives their paper another abstract"

_LABELLED = re.compile(
    r"\b(?:PMID|PubMed(?: ID)?) ?:? ?(?P<pmid>\d{1,9})\b|(?P<pmcid>PMC\d+)", re.I
)
_NOTE_OF_IDS = re.compile(r"(?im)(?:^|[,;] *)(?:PMID|PMCID|PubMed(?: ID)?|PMC(?=\d))[: ]*\w+")


@dataclass(frozen=True)
class Reference:
    """One entry, with its fields as the file wrote them."""

    place: Place
    # What needs no cleaning: species, notices and so on.
    known: PaperDraft = field(default_factory=PaperDraft)
    title: str = ""
    abstract: object = ""
    journal: str = ""
    date: object = ""
    doi: str = ""
    pmid: str = ""
    pmcid: str = ""
    urls: Sequence[str] = ()
    # Free text, where some programs put `PMID: 123`.
    notes: Sequence[str] = ()
    authors: object = None


def papers_from(
    entries: Iterable[Reference | Problem], note: Note
) -> Iterator[PaperDraft | Problem]:
    """Such lists hold books and web pages too, so an entry that no link can lead to is no fault."""
    addresses = Addresses()
    abstracts: dict[str, int] = {}
    for entry in entries:
        if isinstance(entry, Problem):
            yield entry
            continue
        try:
            paper = _paper(entry, addresses)
        except FieldError as error:
            yield error.at(entry.place)
            continue
        keys = id_keys({"doi": paper.doi, "pmid": paper.pmid, "pmcid": paper.pmcid})
        words = hash(paper.passages)
        if not (keys or (paper.url and paper.passages)):
            note(NAMELESS, entry.place)
        elif not paper.passages:
            note(NO_ABSTRACT_YET, entry.place)
            yield paper
        elif any(abstracts.setdefault(key, words) != words for key in keys or [paper.url]):
            note(REPEATED, entry.place)
        else:
            yield paper


def _paper(entry: Reference, addresses: Addresses) -> PaperDraft:
    written = (part for each in entry.urls for part in re.split(r"\s+|[;,](?=https?:)", each))
    urls = [url for part in written if (url := web_url(part.rstrip(";,")))]
    ids = _ids_in_notes(entry.notes)
    for url in reversed(urls):
        ids |= identifiers_in(url)
    doi = re.search(r"10\.\d{4,9}/\S+", entry.doi)
    ids |= clean_ids({"doi": doi and plain_doi(doi[0]), "pmid": entry.pmid, "pmcid": entry.pmcid})
    paper = replace(
        entry.known,
        title=" ".join(without_markup(entry.title).split()),
        passages=passages_of(entry.abstract),
        journal=" ".join(without_markup(entry.journal).split()),
        year=year_in(entry.date),
        authors=authors_of(entry.authors),
        doi=ids.get("doi", "").lower(),
        pmid=ids.get("pmid", ""),
        pmcid=ids.get("pmcid", ""),
    )
    return addresses.given_to(paper, urls)


def _ids_in_notes(notes: Sequence[str]) -> Ids:
    """Only one that opens a line or an item counts: “Comment in: … PMID: 1” is another paper's."""
    ids: Ids = {}
    for item in (
        found[0] for note in notes for found in _NOTE_OF_IDS.finditer(note.replace("\xa0", " "))
    ):
        if found := _LABELLED.search(item):
            ids = clean_ids(found.groupdict()) | ids
    return ids
