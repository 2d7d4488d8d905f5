"""Evidence for claims that cite nothing: the library, Wikipedia and web search."""

from corpus.evidence.documents import Added, add_documents
from corpus.evidence.retrieval import Retrieval, retrieve
from corpus.evidence.sources import outside_services

__all__ = ["Added", "Retrieval", "add_documents", "outside_services", "retrieve"]
