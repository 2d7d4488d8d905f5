"""Finding the paper behind a link or a passage that no look-up has given one."""

from collections.abc import Iterable, Sequence
from functools import partial

from django.db import transaction

from corpus.citations import announce
from corpus.drafts import PaperDraft
from corpus.links import identifiers_in, link_keys
from corpus.models import Citation, Passage, SourcePaper
from corpus.notices.standing import notices_under
from corpus.papers import find_papers, save_papers
from corpus.signals import sources_found


def trace_passages(project_id: int, found: Iterable[tuple[int, Passage]]) -> list[SourcePaper]:
    """Record the paper of each `(sentence id, passage)` whose address leads to one.

    A paper that is stored nowhere joins the project's library, so that it can get a notice.
    """
    found = [(sentence_id, passage) for sentence_id, passage in found if passage.source_url]
    titles = {passage.source_url: passage.source_title for _, passage in found}
    keys = {url: link_keys(url) for url in titles}
    wanted = [key for own in keys.values() for key in own]
    filed = find_papers(None, wanted) | find_papers(project_id, wanted)
    papers = {url: filed[key] for url in keys for key in reversed(keys[url]) if key in filed}
    new = {url: draft for url in keys if url not in papers and (draft := _named(url, titles[url]))}
    if new:
        papers.update(zip(new, save_papers(project_id, list(new.values())), strict=True))
    sources = [
        SourcePaper(sentence_id=sentence_id, passage=passage, paper=papers[passage.source_url])
        for sentence_id, passage in found
        if passage.source_url in papers
    ]
    if paper_ids := sorted({source.paper.pk for source in sources}):
        SourcePaper.objects.bulk_create(sources, ignore_conflicts=True)
        transaction.on_commit(partial(sources_found.send, SourcePaper, paper_ids=paper_ids))
    return sources


def name_noticed(citations: Sequence[Citation]) -> None:
    """Give a bare record to each link that has no paper but a notice. Saves no citation."""
    unknown = [citation for citation in citations if not citation.paper]
    noticed = notices_under(citation.key for citation in unknown)
    _name([citation for citation in unknown if citation.key in noticed])


@transaction.atomic
def name_stored(citations: Sequence[Citation]) -> None:
    """Give a bare record to stored links whose papers are about to get notices."""
    for citation in _name(citations):
        Citation.objects.filter(pk=citation.pk, paper=None).update(paper=citation.paper)
    announce(citation.pk for citation in citations)


def _name(citations: Sequence[Citation]) -> list[Citation]:
    drafts = {citation: draft for citation in citations if (draft := _named(citation.url))}
    if drafts:
        for citation, paper in zip(drafts, save_papers(None, list(drafts.values())), strict=True):
            citation.paper = paper
    return list(drafts)


def _named(url: str, title: str = "") -> PaperDraft | None:
    ids = identifiers_in(url)
    doi, pmid, pmcid = (ids.get(scheme, "") for scheme in ("doi", "pmid", "pmcid"))
    return PaperDraft(title, doi=doi, pmid=pmid, pmcid=pmcid) if doi or pmid or pmcid else None
