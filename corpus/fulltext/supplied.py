"""Whole papers that a user supplies. Each belongs to that project alone."""

import re
from itertools import groupby

from django.db import transaction

from corpus.fulltext.drafts import WholePaper
from corpus.fulltext.reading import read_paper
from corpus.fulltext.storing import add_full_text
from corpus.library import add_papers, paste_abstract
from corpus.links import identifiers_in
from corpus.models import Citation, Paper, Project
from jobs.errors import UserError


def store_paper_file(project: Project, name: str, content: bytes) -> Paper:
    """A paper of the project's own, from a PDF, JATS or text. It needs no identifier."""
    return add_papers(project, [read_paper(name, content)])[0]


def attach_paper_file(citation: Citation, name: str, content: bytes) -> WholePaper:
    """Give the cited paper its full text. An abstract that a service gave stays as it is."""
    whole = read_paper(name, content)
    if not whole.body:
        raise UserError(f"“{name}” holds an abstract and no more. Give the whole paper.")
    _check_is_cited(citation, whole, name)
    with transaction.atomic():
        if citation.takes_pasted_abstract or not citation.abstract_id:
            paste_abstract(citation, _abstract_text(whole))
        assert citation.paper
        Paper.objects.filter(pk=citation.paper.pk, title="").exclude(project=None).update(
            title=whole.title
        )
        add_full_text(citation.paper, whole, citation.sentence.article.project_id)
    return whole


def _check_is_cited(citation: Citation, whole: WholePaper, name: str) -> None:
    """A preprint has another DOI than its article, but much the same title."""
    cited = citation.paper or Paper()
    doi = (cited.doi or identifiers_in(citation.url).get("doi", "")).lower()
    ours, theirs = (set(re.findall(r"\w{4,}", it.title.lower())) for it in (cited, whole))
    is_titled_alike = len(ours & theirs) > 0.7 * len(ours | theirs)
    if doi and whole.doi and doi != whole.doi.lower() and not is_titled_alike:
        raise UserError(
            f"“{name}” is another paper: its DOI is {whole.doi}, and the story cites {doi}. "
            "Choose the cited paper's file."
        )


def _abstract_text(whole: WholePaper) -> str:
    return "\n\n".join(
        f"{section}: " * bool(section) + " ".join(passage.text for passage in passages)
        for section, passages in groupby(whole.passages, lambda passage: passage.section)
    )
