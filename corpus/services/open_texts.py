"""The services that give open papers whole, as JATS."""

from collections.abc import Sequence
from dataclasses import replace

from corpus.fulltext.drafts import WholePaper
from corpus.fulltext.jats import read_jats
from corpus.http import Client, FetchError, UnavailableError
from corpus.models import FullText
from corpus.services.base import Service, load_json
from corpus.services.europepmc import EuropePMC
from corpus.services.pubmed import PubMed
from jobs.errors import UserError

# Europe PMC answers so for a closed paper. It says nothing about the health of the host.
FAULT_OF_ONE_PAPER = 500


class _OfWholePapers(Service):
    @property
    def client(self) -> Client:
        return replace(super().client, final_statuses=(FAULT_OF_ONE_PAPER,))


class _EuropePMC(_OfWholePapers, EuropePMC): ...


class _PMC(_OfWholePapers, PubMed): ...


def closed_at_europe_pmc(pmcids: Sequence[str]) -> set[str]:
    """Those that it says it may not give. If it does not answer, each is worth a try."""

    def closed(body: bytes) -> set[str]:
        results = load_json(body)["resultList"]["result"]
        return {each.get("pmcid", "") for each in results if each.get("isOpenAccess") == "N"}

    query = {"query": " OR ".join(f"PMCID:{pmcid}" for pmcid in pmcids), "format": "json"}
    try:
        return _EuropePMC().get("search", closed, query | {"resultType": "core", "pageSize": "100"})
    except FetchError:
        return set()


def open_text(pmcid: str, *, skip_europe_pmc: bool = False) -> WholePaper | None:
    """From Europe PMC, else from PMC. None if it is closed, and UnavailableError if not known."""
    outage = None
    if not skip_europe_pmc:
        try:
            if whole := _fetch(_EuropePMC(), f"{pmcid}/fullTextXML", {}, pmcid):
                return replace(whole, source=FullText.Source.EUROPE_PMC)
        except UnavailableError as error:
            outage = None if error.status == FAULT_OF_ONE_PAPER else error
    query = {"db": "pmc", "id": pmcid.removeprefix("PMC"), "retmode": "xml"}
    if whole := _fetch(_PMC(), "efetch.fcgi", query, pmcid):
        return replace(whole, source=FullText.Source.PMC)
    if outage:
        raise outage
    return None


def _fetch(service: Service, path: str, query: dict[str, str], pmcid: str) -> WholePaper | None:
    try:
        content = service.get(path, bytes, query)
    except FetchError as error:
        if error.status == FAULT_OF_ONE_PAPER:
            raise UnavailableError(str(error), error.status) from error
        if isinstance(error, UnavailableError):
            raise
        return None
    try:
        whole = read_jats(pmcid, content)
    except UserError as error:
        raise UnavailableError(str(error)) from error
    return whole if whole.body and whole.pmcid in ("", pmcid) else None
