"""The outside services that claims may be sent to."""

from corpus.evidence.services.base import SearchService
from corpus.evidence.services.web import Brave, Google, SearXNG
from corpus.evidence.services.wikipedia import Wikipedia

WIKIPEDIA = Wikipedia()
SERVICES: dict[str, SearchService] = {
    service.source: service for service in (WIKIPEDIA, SearXNG(), Brave(), Google())
}
