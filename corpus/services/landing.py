"""Learning which paper a URL means, from its redirects and its page's meta tags."""

from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from django.conf import settings

from corpus.drafts import PaperDraft
from corpus.http import Client, Reply
from corpus.links import Ids, clean_ids, identifiers_in
from corpus.links.urls import DOI_HOSTS, host_of, split_url
from corpus.reading.articles import decode_page
from corpus.reading.markup import parse_html
from corpus.reading.metadata import meta_tags
from corpus.services.base import markup_passages, plain_text, year_in
from jobs.errors import UserError

# `dc.identifier` often holds a publisher's own number, so every value is checked.
_ID_TAGS = {
    "doi": ("citation_doi", "bepress_citation_doi", "prism.doi", "dc.identifier", "doi"),
    "pmid": ("citation_pmid", "ncbi_pmid"),
    "pii": ("citation_pii",),
}


@dataclass(frozen=True)
class Landing:
    ids: Ids = field(default_factory=dict)
    # The page's own title and abstract, for when no service has one.
    record: PaperDraft = field(default_factory=PaperDraft)


def visit(url: str, *, to_the_end: bool = False) -> Landing:
    """Follow a link until an address names the paper, since publishers often refuse scripts."""
    parts = split_url(url)
    if host_of(parts) in DOI_HOSTS:
        url = settings.DOI_URL.rstrip("/") + quote(unquote(parts.path))
    else:
        url = parts.geturl()
    client = Client("doi.org", settings.DOI_URL, per_second=2, rests=True)
    return client.get(url, parse_landing, stop_at=lambda to: not to_the_end and identifiers_in(to))


def parse_landing(reply: Reply) -> Landing:
    if reply.location:
        return Landing(identifiers_in(reply.location))
    try:
        tags = meta_tags(parse_html(decode_page(reply)))
    except UserError:  # A PDF, for one, has no meta tags.
        return Landing()
    ids = identifiers_in(reply.url)
    for scheme, names in _ID_TAGS.items():
        found = (clean_ids({scheme: value}) for name in names for value in tags.get(name, []))
        ids |= next(filter(None, found), {})
    first = {name: values[0] for name, values in tags.items()}
    record = PaperDraft(
        title=plain_text(first.get("citation_title") or first.get("dc.title")),
        passages=markup_passages(first.get("citation_abstract")),
        journal=plain_text(first.get("citation_journal_title")),
        year=year_in(first.get("citation_publication_date") or first.get("citation_date")),
        authors=tuple(map(plain_text, tags.get("citation_author", []))),
        source="page",
    )
    return Landing(ids, record)
