"""Made-up papers, written in the format of each paper service."""

import json
import re
from dataclasses import dataclass
from xml.sax.saxutils import escape


@dataclass(frozen=True)
class Record:
    pmid: str = ""
    doi: str = ""
    pmcid: str = ""
    pii: str = ""
    title: str = "Tea and sleep"
    abstract: str = "We followed 200 adults. Tea drinkers slept longer."
    is_retracted: bool = False
    # What Crossref lists as its updates: a type and a year for each.
    updates: tuple = ()
    # Family names.
    authors: tuple[str, ...] = ()
    journal: str = ""
    year: int | None = None


def _ranked(query, records):
    """As a search by words ranks them: even one that shares none is a hit."""
    words = set(re.findall(r"\w+", query.lower()))

    def shared(record):
        return len(words.intersection(f"{record.title} {' '.join(record.authors)}".lower().split()))

    return sorted(records, key=shared, reverse=True)


def _has_fields(record, term):
    """Whether it has each title word and first author in a PubMed query."""
    fields = {"ti": record.title, "1au": "".join(record.authors[:1])}
    asked = re.findall(r"(\w+)\[(ti|1au)\]", term)
    return asked and all(word in fields[name].lower() for word, name in asked)


def _named_in(query, records):
    words = set(re.split(r'[\s",:]+', query.lower()))
    return [
        each
        for each in records
        if words & ({each.pmid, each.doi.lower(), each.pmcid.lower(), each.pii.lower()} - {""})
    ]


def pubmed_xml(records):
    def article(record):
        abstract = f"<Abstract><AbstractText>{escape(record.abstract)}</AbstractText></Abstract>"
        names = (f"<Author><LastName>{name}</LastName></Author>" for name in record.authors)
        return f"""<PubmedArticle><MedlineCitation><PMID>{record.pmid}</PMID><Article>
            <ArticleTitle>{escape(record.title)}</ArticleTitle>{abstract if record.abstract else ""}
            <AuthorList>{"".join(names)}</AuthorList>
            <Journal><Title>{escape(record.journal)}</Title>
              <JournalIssue><PubDate><Year>{record.year or ""}</Year></PubDate></JournalIssue>
            </Journal><PublicationTypeList>
              <PublicationType UI="{"D016441" if record.is_retracted else "D016428"}"/>
            </PublicationTypeList></Article></MedlineCitation><PubmedData><ArticleIdList>
            <ArticleId IdType="doi">{escape(record.doi)}</ArticleId>
            <ArticleId IdType="pmc">{record.pmcid}</ArticleId>
            </ArticleIdList></PubmedData></PubmedArticle>"""

    return f"<PubmedArticleSet>{''.join(map(article, records))}</PubmedArticleSet>"


def _pubmed(request, records):
    if "efetch" in request.path:
        return pubmed_xml(_named_in(request.query["id"], records))
    found = _named_in(request.query["term"], records)
    found += [each for each in records if _has_fields(each, request.query["term"])]
    return json.dumps({"esearchresult": {"idlist": [record.pmid for record in found]}})


def _europepmc(request, records):
    query = request.query["query"]
    is_by_id = re.search(r"(?:EXT_ID|PMCID|DOI):", query)
    results = [
        {
            "pmid": record.pmid,
            "doi": record.doi.lower(),
            "pmcid": record.pmcid,
            "title": record.title,
            "authorString": ", ".join(record.authors),
            "journalTitle": record.journal,
            "pubYear": record.year,
            "abstractText": record.abstract,
            "pubTypeList": {"pubType": ["Retracted Publication"] * record.is_retracted},
        }
        for record in (_named_in if is_by_id else _ranked)(query, records)
    ]
    return json.dumps({"hitCount": len(results), "resultList": {"result": results}})


def _crossref(request, records):
    words = request.query.get("query.bibliographic")
    named = _named_in(request.query.get("filter") or request.path[7:], records)
    works = [
        {
            "DOI": record.doi,
            "title": [record.title],
            "abstract": f"<jats:p>{escape(record.abstract)}</jats:p>",
            "author": [{"family": name} for name in record.authors],
            "container-title": [record.journal],
            "issued": {"date-parts": [[record.year]]},
            "alternative-id": [record.pii],
            "updated-by": [{"type": "retraction"}] * record.is_retracted
            + [
                {"type": kind, "DOI": f"10.5555/{kind}", "updated": {"date-parts": [[year, 3, 9]]}}
                for kind, year in record.updates
            ],
        }
        for record in (_ranked(words, records) if words else named)
    ]
    if words or "filter" in request.query:
        return json.dumps({"message": {"items": works}})
    return json.dumps({"message": works[0]}) if works else None


def _openalex(request, records):
    name = request.path.removeprefix("/works/").removeprefix("https://doi.org/")
    for record in _named_in(name, records):
        index = {}
        for position, word in enumerate(record.abstract.split()):
            index.setdefault(word, []).append(position)
        work = {
            "doi": f"https://doi.org/{record.doi}",
            "ids": {"pmid": f"https://pubmed.ncbi.nlm.nih.gov/{record.pmid}"},
            "title": record.title,
            "abstract_inverted_index": index or None,
            "is_retracted": record.is_retracted,
        }
        return json.dumps(work)
    return None


ANSWERS = {"pubmed": _pubmed, "europepmc": _europepmc, "crossref": _crossref, "openalex": _openalex}
