"""A person's choice of the paper that a reference or a mention means."""

from django.contrib.auth.models import User
from django.db import transaction

from corpus.citations import announce, match_stored, save_outcomes
from corpus.fulltext.showing import papers_of
from corpus.links.urls import web_url
from corpus.matching.stored import lead_to, settle_on
from corpus.models import Citation, Paper
from corpus.reading.bare_links import bare_links
from corpus.resolution import resolve_project
from corpus.staleness import check_unchanged
from jobs.errors import OutdatedError, UserError


@transaction.atomic
def choose_paper(
    citation: Citation, user: User, *, paper: int | None = None, url: str = "", seen: object = None
) -> Citation:
    """Give it one of the project's papers by its id, or else the one at an address or identifier.

    The article's other citations of the same reference get that paper too. `seen` is the `url`
    that the citation had on the person's page. Returns the citation that now stands.
    """
    check_unlinked(citation)
    article = citation.sentence.article
    same = {"reference": citation.reference} if citation.reference else {"pk": citation.pk}
    # A footer's reference also says what the story is about.
    origins = [citation.origin, Citation.Origin.ABOUT]
    rows = Citation.objects.filter(
        sentence__article=article, origin__in=origins, is_withdrawn=False, **same
    )
    standing = list(rows.select_for_update(of=["self"]))
    if citation not in standing or article.replaced_by_id:
        raise OutdatedError("This sentence has another paper or version by now. Look again first.")
    at = standing.index(citation)
    check_unchanged(seen, standing[at].url, "This claim’s paper")
    chosen = _own_paper(article.project_id, paper) if paper else None
    url = chosen.url if chosen else _address(url)
    if chosen and all(each.paper_id == chosen.pk and each.abstract_id for each in standing):
        return standing[at]

    citations = [_emptied(each, user) for each in standing]
    if chosen:
        settle_on(chosen, citations)
    else:
        lead_to(url, citations)
        save_outcomes(match_stored(article.project_id, citations))
    if any(each.state == Citation.State.PENDING for each in citations):
        resolve_project.enqueue(project_id=article.project_id)
    announce({each.pk for each in (*standing, *citations)})
    return citations[at]


def check_unlinked(citation: Citation) -> None:
    if citation.origin not in Citation.UNLINKED:
        raise UserError(
            "A paper can be chosen only for a reference or a mention that has no link. To check "
            "another paper here, correct the story’s link."
        )


def _emptied(citation: Citation, user: User) -> Citation:
    """One with no paper. A verdict on the paper that it had must not stand for the next."""
    if citation.abstract_id and citation.origin in Citation.UNLINKED:
        Citation.objects.filter(pk=citation.pk).update(is_withdrawn=True)
        kept = ("sentence_id", "start", "end", "origin", "reference")
        citation = Citation(**{name: getattr(citation, name) for name in kept})
    citation.chosen_by = user.get_username()
    citation.paper = citation.abstract = None
    citation.state = Citation.State.PENDING
    citation.failures, citation.retry_at = 0, None
    citation.save()
    return citation


def _own_paper(project_id: int, paper_id: int) -> Paper:
    if paper := papers_of(project_id).filter(pk=paper_id).first():
        return paper
    raise UserError("This project has no such paper. Search again, and choose one of those shown.")


def _address(written: str) -> str:
    written = written.strip()
    links = [link.url for link in bare_links(f"PMID: {written}" if written.isdigit() else written)]
    if url := links[0] if len(links) == 1 else web_url(written):
        return url
    raise UserError("Choose a paper, or give its DOI, PMID or web address.")
