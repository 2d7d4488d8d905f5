"""Whether a link leads to one piece of research."""

import re
from collections.abc import Container
from urllib.parse import unquote

from corpus.links.identifiers import identifiers_in
from corpus.links.urls import DOI_HOSTS, host_of, split_url

# Journals run newsrooms too, and give their stories DOIs.
_JOURNALISM = re.compile(r"\bd\d{5}-\d{3}-\d{5}-\w|science\.org/content/(article|blog-post)/")
_NO_PAPER = re.compile(
    r"/(news|newsroom|press|press-releases?|blogs?|podcasts?|videos?|jobs?|careers?|events?|about|info"
    r"|search|action/doSearch|authors?|profile|subjects?|topics?|tags?|collections?|toc|loi|current"
    r"|subscribe|[\w-]*login|register|help|company|scitable|immersive|pages)(/|$)"
    r"|/journals?/[^/]+(/home)?/?$|/(issues?|volumes?)(/[^/]+){0,3}/?$",
    re.IGNORECASE,
)
_IMAGE = re.compile(r"\.(jpe?g|png|gif|svg|webp|tiff?)$", re.IGNORECASE)
# Papers on sites that hold much else, and the paths of HighWire and Open Journal Systems.
_PAPER_ANYWHERE = re.compile(
    r"cdc\.gov/(mmwr/preview/mmwrhtml/\w|eid/article/\d|pcd/issues/\d{4}/\d)"
    r"|/cgi/(content/(full|abstract|short|long)|reprint)/\d|/index\.php/[\w-]+/article/view/\d"
)
_ONE_PAPER = re.compile(r"\d|\w-\w+-\w|/(articles?|papers?|publications?|stud(y|ies)|abs\w*)/.")


def leads_to_research(url: str, domains: Container[str]) -> bool:
    """True if the URL holds an identifier, or names one document on a research domain."""
    parts = split_url(url)
    host, path = host_of(parts), unquote(parts.path)
    if _JOURNALISM.search(host + path) or _IMAGE.search(path):
        return False
    if identifiers_in(url) or is_short_doi(url) or _PAPER_ANYWHERE.search(host + path):
        return True
    labels = host.split(".")
    if not any(".".join(labels[start:]) in domains for start in range(len(labels))):
        return False
    if labels[0] in ("blog", "blogs", "go", "news") or _NO_PAPER.search(path):
        return False
    return bool(_ONE_PAPER.search(path) or re.search(r"(id|doi)=[^&]*\d", parts.query.lower()))


def is_short_doi(url: str) -> bool:
    parts = split_url(url)
    is_resolver = host_of(parts) in DOI_HOSTS
    return is_resolver and bool(re.fullmatch(r"/(10/)?[a-z0-9]{2,8}", parts.path))
