"""Which sources a project searches."""

from collections.abc import Collection
from dataclasses import dataclass

from django.conf import settings

from corpus.evidence.services import SERVICES, WIKIPEDIA
from corpus.evidence.services.base import SearchService
from corpus.http import FetchError
from corpus.models import EvidenceSource, Project, SourceChoice
from corpus.services.catalog import Probe
from corpus.staleness import check_unchanged
from jobs.errors import UserError

PROBE_CLAIM = "Carbon dioxide is a greenhouse gas"


@dataclass(frozen=True)
class SourceState:
    name: str
    label: str
    is_on: bool
    obstacle: str
    caution: str = ""


def describe_sources(project: Project) -> list[SourceState]:
    chosen = chosen_sources(project)
    return [
        SourceState(
            source.value,
            source.label,
            source in chosen,
            _obstacle_to(source, project),
            SERVICES[source].caution if source in SERVICES else "",
        )
        for source in EvidenceSource
    ]


def chosen_sources(project: Project) -> list[EvidenceSource]:
    if choice := SourceChoice.objects.filter(project=project).first():
        return [source for source in EvidenceSource if source in choice.sources]
    if project.is_demo or WIKIPEDIA.lacking:
        return [EvidenceSource.LIBRARY]
    return [EvidenceSource.LIBRARY, EvidenceSource.WIKIPEDIA]


def choose_sources(project: Project, sources: Collection[str], *, seen: str | None = None) -> None:
    """`seen` lists the sources that were shown as on, with spaces between."""
    stored = chosen_sources(project)
    if {*sources} != {*stored}:
        check_unchanged(seen, " ".join(stored), "The choice of sources")
    for source in sources:
        if source not in EvidenceSource.values:
            raise UserError(f"Choose sources from {', '.join(EvidenceSource.values)}.")
        if obstacle := _obstacle_to(source, project):
            raise UserError(f"{EvidenceSource(source).label} cannot be turned on. {obstacle}")
    SourceChoice.objects.update_or_create(project=project, defaults={"sources": sorted({*sources})})


def _obstacle_to(source: str, project: Project) -> str:
    """Why a source cannot be turned on, if it cannot."""
    if source not in SERVICES:
        return ""
    return "The demo uses no outside service." if project.is_demo else SERVICES[source].lacking


def services_among(sources: Collection[EvidenceSource], *, offline: bool) -> list[SearchService]:
    if offline or settings.OFFLINE:
        return []
    return [SERVICES[source] for source in sources if source in SERVICES]


def outside_services(project: Project, *, offline: bool = False) -> list[str]:
    """The names of the services that this project's claims would be sent to."""
    services = services_among(chosen_sources(project), offline=offline)
    return [each.name for each in services if not each.lacking]


def probe_sources() -> list[Probe]:
    """Try one search of each service that is set up, or that a project counts on."""
    chosen = {name for choice in SourceChoice.objects.all() for name in choice.sources}
    return [_probe(each) for name, each in SERVICES.items() if name in chosen or not each.lacking]


def _probe(service: SearchService) -> Probe:
    if service.lacking:
        return Probe(service.name, False, f"A project has turned it on. {service.lacking}")
    try:
        found = service.search(PROBE_CLAIM)
    except FetchError as error:
        return Probe(service.name, False, str(error))
    return Probe(service.name, True, f"It answered a search. Usable passages: {len(found)}.")
