from collections.abc import Sequence
from typing import Any

from django.conf import settings

from corpus.drafts import PaperDraft
from corpus.links import clean_ids, id_keys
from corpus.models import Paper
from corpus.papers import gravest_notice
from corpus.services.base import (
    Record,
    Service,
    load_json,
    markup_passages,
    plain_text,
    species_among,
    year_in,
)

# An id in quotes beside SRC, or SRC beside a PMCID, finds nothing.
_QUERIES = {
    "pmid": "(EXT_ID:{} AND SRC:MED)",
    "pmcid": "PMCID:{}",
    "doi": 'DOI:"{}"',
    "ppr": "(EXT_ID:{} AND SRC:PPR)",
}
_NOTICES = {
    "retracted publication": Paper.Notice.RETRACTED,
    "retraction in": Paper.Notice.RETRACTED,
    "expression of concern in": Paper.Notice.CONCERN,
    "erratum in": Paper.Notice.CORRECTED,
}


class EuropePMC(Service):
    name = "Europe PMC"
    schemes = tuple(_QUERIES)
    batch_size = 20

    @property
    def base_url(self) -> str:
        return str(settings.EUROPEPMC_URL)

    @property
    def per_second(self) -> float:
        return 5

    def fetch(self, scheme: str, values: Sequence[str]) -> list[PaperDraft]:
        terms = (_QUERIES[scheme].format(value.replace('"', " ")) for value in values)
        query = {"query": " OR ".join(terms), "resultType": "core", "format": "json"}
        return self.get("search", parse_results, query | {"pageSize": "100"})


def parse_results(body: bytes) -> list[PaperDraft]:
    return [_draft(result) for result in load_json(body)["resultList"]["result"]]


def _draft(result: Record) -> PaperDraft:
    ids = clean_ids({scheme: result.get(scheme) for scheme in ("pmid", "pmcid", "doi")})
    types = [plain_text(name) for name in _listed(result, "pubType")]
    comments = [each.get("type", "") for each in _listed(result, "commentCorrection")]
    mesh = [each.get("descriptorName", "") for each in _listed(result, "meshHeading")]
    journal = result.get("journalInfo", {}).get("journal", {}).get("title")
    return PaperDraft(
        title=plain_text(result.get("title")),
        passages=markup_passages(result.get("abstractText")),
        pmid=ids.get("pmid", ""),
        doi=ids.get("doi", ""),
        pmcid=ids.get("pmcid", ""),
        journal=plain_text(journal or result.get("journalTitle")),
        year=year_in(result.get("pubYear")),
        publication_types=tuple(types),
        species=species_among(mesh),
        notice=gravest_notice(_NOTICES.get(name.lower(), "") for name in types + comments),
        is_preprint=result.get("source") == "PPR" or "preprint" in map(str.lower, types),
        authors=tuple(filter(None, plain_text(result.get("authorString")).rstrip(".").split(", "))),
        source="europepmc",
        aliases=tuple(id_keys(clean_ids({"ppr": result.get("id")}))),
    )


def _listed(result: Record, name: str) -> list[Any]:
    """The items of a field such as `pubTypeList: {pubType: […]}`."""
    return list(result.get(f"{name}List", {}).get(name, []))
