"""The services that hold papers' records."""

from corpus.services.catalog import SERVICES, Probe, probe_services
from corpus.services.pubmed import parse_pubmed_xml

__all__ = ["SERVICES", "Probe", "parse_pubmed_xml", "probe_services"]
