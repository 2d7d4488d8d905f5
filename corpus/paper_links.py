"""A story's paper may be given by the address of its PDF or its JATS. This fetches the file."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from corpus import limits
from corpus.citations import follow_papers, give_paper, save_outcomes
from corpus.fulltext.reading import is_whole_paper, read_paper
from corpus.http import Client, FetchError
from corpus.links import identifiers_in, url_key
from corpus.links.urls import DOI_HOSTS, host_of, split_url
from corpus.models import Citation
from corpus.papers import current_abstracts, find_papers, save_papers
from jobs.errors import UserError

_HINT_OF_FILE = re.compile(r"pdf|xml|download|\bfile\b", re.IGNORECASE)


def fetch_paper_files(citations: Iterable[Citation]) -> list[Citation]:
    """Settle those whose addresses lead to files, and return the rest, which need a look-up."""
    return [each for each in citations if not (_may_be_file(each) and _take_file(each))]


def _may_be_file(citation: Citation) -> bool:
    parts = split_url(citation.url)
    return (
        citation.origin == Citation.Origin.ABOUT
        and citation.state != Citation.State.RESOLVED
        and host_of(parts) not in ("", *DOI_HOSTS)
        and bool(_HINT_OF_FILE.search(citation.url) or not identifiers_in(citation.url))
    )


def _take_file(citation: Citation) -> bool:
    project_id, url = citation.sentence.article.project_id, citation.url
    if current_abstracts(find_papers(project_id, [url_key(url)]).values()):
        return False
    try:
        client = Client(max_bytes=limits.MAX_PAPER_BYTES, rests=True)
        reply = client.get(split_url(url).geturl(), lambda reply: reply)
    except FetchError:
        # The look-up may know the paper all the same, and else it reports the failure.
        return False
    if not is_whole_paper(reply.body):
        return False
    try:
        whole = read_paper(PurePosixPath(unquote(split_url(url).path)).name or url, reply.body)
    except UserError as error:
        if identifiers_in(url):
            return False
        citation.state, citation.problem = Citation.State.NOT_FOUND, str(error)
    else:
        [paper] = save_papers(project_id, [replace(whole, url=url)])
        follow_papers([paper])
        give_paper(citation, paper, current_abstracts([paper])[paper.pk])
    save_outcomes([citation])
    return True
