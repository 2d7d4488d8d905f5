"""The URLs, DOIs and PubMed ids that are written out in a text."""

import re
from collections.abc import Iterator

from corpus.drafts import Link
from corpus.links.dois import without_prose, without_punctuation
from corpus.links.urls import WITHOUT_SCHEME, web_url

_PREFIX = r"10\.\d{4,9}/"
_NEXT_LINK = rf"[,;|)\]]{{1,3}}[(\[]?(?:https?://|doi:|{_PREFIX}|PMIDs?\b|PMC\d)"
# A DOI may hold a part in angle brackets, which has a colon. The group is atomic, because Python
# before 3.11.5 loses its place in a possessive one.
_REST = rf"(?>(?:(?!{_NEXT_LINK})[^\s<>\"“”—―]|<[\w.-]{{0,20}}:[^\s<>/]{{0,60}}>)+)"
_BARE_LINK = re.compile(
    rf"(?<![\w@/.])(?:(?:https?://|{WITHOUT_SCHEME}){_REST}"
    # With no label, a number such as 10.2500/100 is not taken for a DOI.
    rf"|(?:doi ?:? ?|(?={_PREFIX}[\d/-]{{0,50}}[a-z(.]\w))(?P<doi>{_PREFIX}){_REST}"
    r"|(?:PMID|PubMed ID)s?(?: ?: ?| ?#?(?=\d{4}))(?P<pmid>\d{1,9})\b|(?P<pmcid>PMC\d{5,9})\b)",
    re.IGNORECASE,
)
_NEXT_PMID = re.compile(r"(?:[,;] ?(?:and |& )?| and | & )(\d{1,9})\b(?![.,]\d{1,3}\b|%)")
# A shorter number after a long PMID is a year or a count.
_SURE_PMID_DIGITS = 6


def bare_links(text: str) -> Iterator[Link]:
    for found in _BARE_LINK.finditer(text):
        if found["pmid"]:
            yield from _pmid_links(text, found)
        elif found["pmcid"]:
            yield Link(*found.span(), f"https://pmc.ncbi.nlm.nih.gov/articles/{found['pmcid']}/")
        else:
            ends_in_doi = re.search(rf"(?<![\w.]){_PREFIX}[^?]{{1,300}}$", found[0][-320:])
            written = (without_prose if ends_in_doi else without_punctuation)(found[0])
            doi = found["doi"] and f"doi:{written[found.start('doi') - found.start() :]}"
            if url := web_url(doi or written):
                yield Link(found.start(), found.start() + len(written), url)


def _pmid_links(text: str, first: re.Match[str]) -> Iterator[Link]:
    yield Link(*first.span(), _pubmed_url(first["pmid"]))
    digits, end = min(len(first["pmid"]), _SURE_PMID_DIGITS), first.end()
    while (more := _NEXT_PMID.match(text, end)) and len(more[1]) >= digits:
        yield Link(*more.span(1), _pubmed_url(more[1]))
        end = more.end()


def _pubmed_url(pmid: str) -> str:
    return f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/"
