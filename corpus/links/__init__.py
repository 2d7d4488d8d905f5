"""What a URL says about a paper, without asking anyone."""

from corpus.links.identifiers import Ids, clean_ids, identifiers_in
from corpus.links.keys import id_keys, link_key, link_keys, url_key
from corpus.links.research import leads_to_research

__all__ = [
    "Ids",
    "clean_ids",
    "id_keys",
    "identifiers_in",
    "leads_to_research",
    "link_key",
    "link_keys",
    "url_key",
]
