"""The identifiers that URLs hold: `pmid`, `pmcid`, `doi`, `pii`, `book` and `ppr`."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, unquote

from corpus.links.dois import plain_doi, without_site_path
from corpus.links.urls import DOI_HOSTS, host_of, split_url
from corpus.text import visible

Ids = dict[str, str]

DOI = r"10\.\d{4,9}/[^\s\x00-\x1f]{1,250}"
_PII = r"[SB]\d{4}-?\d{3}[\dX]\(?\d\d\)?\d{5}-?[\dX]"
_NCBI = r"(?:\w+\.)?ncbi\.nlm\.nih\.gov"
_EUROPE = r"(?:europepmc\.org|ukpmc\.ac\.uk)/(?:articles?|abstract)"

# Each pattern is matched at the start of `host/path`. The first that fits wins.
_RULES = [
    (re.compile(pattern, re.IGNORECASE | re.ASCII), scheme, template)
    for pattern, scheme, template in [
        (r"pubmed\.(?:ncbi\.nlm\.nih\.)?gov/(?:pubmed/)?(\d+)\b", "pmid", "{}"),
        (rf"{_NCBI}/(?:m/|labs/)?(?:pubmed|(?:pmc/)?articles/pmid)/(\d+)\b", "pmid", "{}"),
        (rf"{_NCBI}/(?:labs/)?(?:pmc/)?articles/(?:PMC)?(\d+)\b", "pmcid", "{}"),
        (rf"{_NCBI}/(?:sites/)?books/(NBK\d+)", "book", "{}"),
        (rf"{_EUROPE}/MED/(\d+)", "pmid", "{}"),
        (rf"{_EUROPE}/(?:PMC/(?:PMC)?|PMC)(\d+)", "pmcid", "{}"),
        (rf"{_EUROPE}/PPR/(PPR\d+)", "ppr", "{}"),
        (rf"thelancet\.com/.*PII({_PII})", "doi", "10.1016/{}"),
        (rf"[^/]+/(?:.*/)?(?:pii/|article/|fulltext/|abstract/|pdf/|PII)({_PII})", "pii", "{}"),
        # Other Nature names, such as onc2011282, lost their DOI's full stops: the page must tell.
        (
            r"nature\.com/articles/(s\d{5}-\d{3}-\d+-\w|(?:nature|ncomms|srep)\d+|[a-z]+\.\d[\d.]*\d"
            r"|[a-z]+\d{1,4}(?:-\w+)?|\d+a\d|\d+)(?:\.e?pdf|\.html|/.*)?$",
            "doi",
            "10.1038/{}",
        ),
        (
            r"nature\.com/\w+/journal/.*/(nature\d+|n[a-z]+\.?\d{3,4})\.(?:html|pdf)",
            "doi",
            "10.1038/{}",
        ),
        (r"bmj\.com/content/(?:bmj/)?\d+/(bmj[.-](?:\d{4}-\d+|[a-z]\d+))", "doi", "10.1136/{}"),
        (r"(?:papers\.)?ssrn\.com/abstract=(\d+)", "doi", "10.2139/ssrn.{}"),
        (r"nber\.org/papers/(w\d+)", "doi", "10.3386/{}"),
        (
            r"cdc\.gov/mmwr/volumes/\d+/\w\w/(?:pdfs/)?([a-z]{2}\d{4,6}[ae]\d+)",
            "doi",
            "10.15585/mmwr.{}",
        ),
        (r"elifesciences\.org/articles/(\d+)", "doi", "10.7554/eLife.{}"),
        (
            r"arxiv\.org/(?:abs|pdf|html)/(\d{4}\.\d{4,5}|[a-z-]+/\d{7})",
            "doi",
            "10.48550/arXiv.{}",
        ),
    ]
]
_FORMS = {
    "pmid": (r"(?:pmid:?\s*)?0*([1-9]\d{0,8})", "{}"),
    "pmcid": (r"(?:pmcid:?\s*)?(?:PMC)?(\d{1,9})(?:\.\d+)?", "PMC{}"),
    "doi": (rf"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|(?:info:)?doi[:/]?\s*)?({DOI})", "{}"),
    "pii": (rf"({_PII})", "{}"),
    "book": (r"NBK(\d{1,9})", "NBK{}"),
    "ppr": (r"PPR(\d{1,9})", "PPR{}"),
}


def identifiers_in(url: str) -> Ids:
    parts = split_url(url)
    # Twice, because download links often encode an already encoded DOI.
    host, written = host_of(parts), unquote(unquote(parts.path[:1000]))
    path = visible(re.sub("/+", "/", written))
    query = {name.lower(): value for name, value in parse_qsl(parts.query)}
    for pattern, scheme, template in _RULES:
        if found := pattern.match(host + path):
            return clean_ids({scheme: template.format(found[1])})
    if re.fullmatch(rf"{_NCBI}|pubmedcentral\.(?:nih\.)?gov", host) and (
        ids := _ids_in_ncbi_query(host + path, query)
    ):
        return ids
    if host.endswith("ssrn.com") and query.get("abstract_id", "").isdigit():
        return clean_ids({"doi": f"10.2139/ssrn.{query['abstract_id']}"})
    if found := re.search(rf"(?<![\w.]){DOI}", written):
        if host in DOI_HOSTS:
            return clean_ids({"doi": plain_doi(found[0]).rstrip("/")})
        return clean_ids({"doi": without_site_path(found[0], host, written[: found.start()])})
    doi = plain_doi(query.get("doi") or query.get("id", ""))
    return clean_ids({"doi": doi, "pii": query.get("pii", "")})


def clean_ids(raw: Mapping[str, object]) -> Ids:
    """Identifiers as people and services write them, in their plain form. Invalid ones go."""
    ids = {}
    for scheme, value in raw.items():
        pattern, template = _FORMS[scheme]
        if found := re.fullmatch(pattern, str(value or "").strip(), re.IGNORECASE | re.ASCII):
            ids[scheme] = template.format(found[1])
    if "pii" in ids:
        ids["pii"] = re.sub(r"\W", "", ids["pii"]).upper()
    return ids


def _ids_in_ncbi_query(place: str, query: Mapping[str, str]) -> Ids:
    if "artid" in query:
        return clean_ids({"pmcid": query["artid"]})
    if "pubmed" not in f"{place} {query.get('db')} {query.get('dbfrom')}".lower():
        return {}
    names = ("list_uids", "termtosearch", "uid", "pubmedid", "id", "term")
    value = next((query[name] for name in names if query.get(name)), "")
    return clean_ids({"pmid": re.sub(r"\s*\[(uid|pmid)]$", "", value, flags=re.IGNORECASE)})
