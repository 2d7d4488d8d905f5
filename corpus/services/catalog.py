from dataclasses import dataclass

from corpus.http import FetchError
from corpus.services.base import Service
from corpus.services.crossref import Crossref
from corpus.services.europepmc import EuropePMC
from corpus.services.openalex import OpenAlex
from corpus.services.pubmed import PubMed

# In the order in which they are asked: the richest records first.
SERVICES: tuple[Service, ...] = (PubMed(), EuropePMC(), Crossref(), OpenAlex())

# Watson and Crick, 1953: a paper that all four hold.
PROBE_IDS = {"pmid": "13054692", "doi": "10.1038/171737a0"}


@dataclass(frozen=True)
class Probe:
    name: str
    ok: bool
    detail: str


def probe_services() -> list[Probe]:
    """Ask each service for one well-known paper."""
    return [_probe(service) for service in SERVICES]


def _probe(service: Service) -> Probe:
    scheme = next(scheme for scheme in service.schemes if scheme in PROBE_IDS)
    try:
        records = service.fetch(scheme, [PROBE_IDS[scheme]])
    except FetchError as error:
        return Probe(service.name, False, str(error))
    if not records:
        detail = f"It does not know a paper that it should. Check its address, {service.base_url}."
        return Probe(service.name, False, detail)
    return Probe(service.name, True, "It answered with the record asked for.")
