"""Searching Crossref, PubMed and Europe PMC by words. Nothing here touches the database."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from corpus.drafts import PaperDraft
from corpus.http import FetchError
from corpus.matching.closeness import closest, is_by_its_author, is_of_its_year
from corpus.reading.names import family_name, folded, name_parts
from corpus.reading.works import Place, Work
from corpus.services.base import Record, load_json, plain_text
from corpus.services.crossref import Crossref, draft_of
from corpus.services.europepmc import EuropePMC, parse_results
from corpus.services.pubmed import PubMed, parse_search
from ml.stems import FUNCTION_WORDS

HITS = 10
# An author with more papers in a year than this has several, whichever they are.
HITS_OF_AN_AUTHOR = 20
LONGEST_QUERY = 400

# These repeat a paper's title, and are not the paper.
_BESIDE_PAPERS = {"peer-review", "component", "dataset", "journal-issue", "journal", "grant"}


class _Hits(NamedTuple):
    papers: list[PaperDraft]
    # Those of them that are at the volume and page which a reference gives instead of a title.
    in_place: Sequence[PaperDraft] = ()
    # There were too many to see them all.
    is_cut_off: bool = False


@dataclass
class Finding:
    """What the services hold for one reference."""

    fitting: list[PaperDraft] = field(default_factory=list)
    has_more: bool = False
    top_hit: PaperDraft | None = None
    outages: list[str] = field(default_factory=list)

    @property
    def has_several(self) -> bool:
        return self.has_more or len(self.fitting) > 1


def search_for(work: Work) -> Finding:
    """Ask Crossref and then, unless that settles it, PubMed. A failing service raises nothing."""
    finding = Finding()
    searches: list[Callable[[Work], _Hits]] = [_in_crossref, _in_pubmed]
    for search in searches:
        try:
            hits = search(work)
        except FetchError as error:
            finding.outages.append(str(error))
            continue
        finding.top_hit = finding.top_hit or next(iter(hits.papers), None)
        finding.has_more |= hits.is_cut_off
        pooled = {it.doi.lower() or it.pmid: it for it in (*finding.fitting, *_fitting(work, hits))}
        finding.fitting = list(pooled.values()) if work.place else closest(work, pooled.values())
        if _is_settled(work, finding):
            break
    if not work.is_bare and len(finding.fitting) > 1:
        # Letters about a paper, and its authors' reply, may have its very title.
        finding.fitting = [each for each in finding.fitting if each.passages] or finding.fitting
    return finding


def search_europe_pmc(
    words: Sequence[str], author: str, journal: str, year: int | None
) -> list[PaperDraft]:
    """The likeliest first. Europe PMC may spell the journal otherwise, so that is tried without."""
    terms = [f"({' OR '.join(words)})"] if words else []
    terms += [f'AUTH:"{_plain(author)}"'] if author else []
    terms += [f"PUB_YEAR:[{year - 1} TO {year + 1}]"] if year else []
    if journal and (found := _in_europe_pmc([*terms, f'JOURNAL:"{_plain(journal)}"'])):
        return found
    return _in_europe_pmc(terms) if terms else []


def keywords(text: str) -> list[str]:
    """Each once, and free of anything that a service would take for its own syntax."""
    words = re.findall(r"[^\W_]{3,40}", folded(text))
    return [word for word in dict.fromkeys(words) if word not in FUNCTION_WORDS]


def _fitting(work: Work, hits: _Hits) -> list[PaperDraft]:
    if not work.place:
        return closest(work, hits.papers)
    return [
        paper
        for paper in hits.in_place
        if is_of_its_year(work, paper) and (is_by_its_author(work, paper) or not work.authors)
    ]


def _is_settled(work: Work, finding: Finding) -> bool:
    if work.is_bare:
        return finding.has_several
    return len(finding.fitting) == 1 and not finding.fitting[0].is_preprint


def _in_crossref(work: Work) -> _Hits:
    words, rows = work.words, HITS_OF_AN_AUTHOR if work.is_bare else HITS
    if work.is_bare:
        words = f"{' '.join(work.names)} {work.year}"
    elif len(words) > LONGEST_QUERY:
        words = words.replace(work.authors, work.first_author, 1)[:LONGEST_QUERY]
    query = {"query.bibliographic": words, "rows": str(rows)}
    return Crossref().get("works", partial(_crossref_hits, work), query)


def _crossref_hits(work: Work, body: bytes) -> _Hits:
    items = load_json(body)["message"]["items"]
    records = [item for item in items if item.get("type") not in _BESIDE_PAPERS]
    papers = [_with_subtitle(draft_of(record), record) for record in records]
    in_place = [
        paper
        for paper, record in zip(papers, records, strict=True)
        if work.place and _is_at(work.place, record)
    ]
    # If the last hit still has the author's name, so may those that were not sent.
    name = set(name_parts(work.first_author)[-1:])
    is_full = work.is_bare and len(items) >= HITS_OF_AN_AUTHOR
    is_cut_off = is_full and name <= set(name_parts(" ".join(draft_of(items[-1]).authors)))
    return _Hits(papers, in_place, is_cut_off)


def _with_subtitle(paper: PaperDraft, record: Record) -> PaperDraft:
    subtitle = plain_text(next(iter(record.get("subtitle") or []), ""))
    is_apart = subtitle.lower() not in paper.title.lower()
    return replace(paper, title=f"{paper.title}: {subtitle}") if is_apart else paper


def _is_at(place: Place, record: Record) -> bool:
    page = str(record.get("page") or record.get("article-number")).partition("-")[0]
    journals = [*record.get("container-title", []), *record.get("short-container-title", [])]
    has_journal = any(_abbreviates(place.journal, name) for name in journals)
    return has_journal and (record.get("volume"), page.lower()) == (
        place.volume,
        place.page.lower(),
    )


def _abbreviates(cited: str, journal: str) -> bool:
    """As “N Engl J Med” and “NEJM” do “New England Journal of Medicine”."""
    short, full = (
        [word for word in re.findall(r"\w+", folded(name)) if word not in ("the", "of", "and")]
        for name in (cited, journal)
    )
    is_cut_short = len(short) == len(full) and all(map(str.startswith, full, short))
    return is_cut_short or "".join(short) == "".join(word[0] for word in full)


def _in_pubmed(work: Work) -> _Hits:
    pmids = _at_place_in_pubmed(work, work.place) if work.place else _named_in_pubmed(work)
    if work.is_bare and len(pmids) > HITS_OF_AN_AUTHOR:
        return _Hits([], is_cut_off=True)
    papers = PubMed().fetch("pmid", pmids)
    return _Hits(papers, papers if work.place else ())


def _named_in_pubmed(work: Work) -> list[str]:
    if work.is_bare:
        first, *others = map(_plain, work.names)
        terms = [f"{first}[1au]", *(f"{name}[au]" for name in others), f"{work.year}[dp]"]
    else:
        # Every term must be found, and a few long words are enough.
        title = work.title or max(re.split(r"[.?] ", work.words), key=len)
        terms = [f"{word}[ti]" for word in sorted(keywords(title), key=len, reverse=True)[:6]]
        terms += [f"{work.year - 1}:{work.year + 1}[dp]"] if terms and work.year else []
    query = {"db": "pubmed", "term": " AND ".join(terms), "retmode": "json", "sort": "relevance"}
    query["retmax"] = str(HITS_OF_AN_AUTHOR + 1 if work.is_bare else HITS)
    return PubMed().get("esearch.fcgi", parse_search, query) if terms else []


def _at_place_in_pubmed(work: Work, place: Place) -> list[str]:
    author = family_name(work.first_author)
    fields = [place.journal, str(work.year or ""), place.volume, place.page, author, "cited", ""]
    query = {"db": "pubmed", "retmode": "xml", "bdata": "|".join(map(_plain, fields))}
    return PubMed().get("ecitmatch.cgi", parse_citation_match, query)


def parse_citation_match(body: bytes) -> list[str]:
    """The reply repeats the line that was sent, and adds a PMID or the reason why there is none."""
    fields = body.decode(errors="replace").strip().splitlines()[0].split("|")
    return [fields[6]] if fields[6].isdigit() else []


def _in_europe_pmc(terms: Sequence[str]) -> list[PaperDraft]:
    query = {"query": " AND ".join(terms), "resultType": "core", "format": "json"}
    return EuropePMC().get("search", parse_results, query | {"pageSize": str(HITS)})


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[\w'-]+", folded(text).replace("’", "'")))
