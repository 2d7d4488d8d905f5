"""A project's own papers: uploaded or pasted, tried before any service, and seen by no one else."""

import re
from collections.abc import Iterable, Sequence

from django.db import transaction

from corpus.articles import cite_link
from corpus.bulk import batches, let_writers_in
from corpus.citations import follow_papers, give_paper, match_stored, save_outcomes
from corpus.confidential import withhold
from corpus.drafts import PaperDraft
from corpus.links import link_key
from corpus.matching.stored import match_in_project
from corpus.models import Citation, OtherLinkKey, Paper, PaperKey, Project
from corpus.papers import current_abstracts, keys_of, save_papers
from corpus.reading import abstract_passages
from corpus.resolution import resolve_project
from jobs.errors import UserError
from ml.progress import OnProgress, Progress, ignore_progress

# A web address, a DOI or a PubMed number, perhaps with its label.
_ADDRESS = re.compile(
    r"(?:https?://|www\.|\b10\.\d{4,9}/|(?<![\w.-])[\w.-]+\.[a-z]{2,}/)\S*"
    r"|\b(?:doi|url|pmid|pmcid|pmc|arxiv)\b|\b(?:pmc)?\d+\b",
    re.IGNORECASE,
)


def add_papers(project: Project, drafts: Iterable[PaperDraft]) -> list[Paper]:
    """The library's paper for each draft. Citations that were waiting for one of them get it."""
    papers = [paper for batch in batches(drafts) for paper in _add_batch(project, batch)]
    if papers:
        _match_references(project)
    return papers


def add_papers_in_turns(
    project: Project, drafts: Sequence[PaperDraft], on_progress: OnProgress = ignore_progress
) -> list[Paper]:
    """As `add_papers`, but others may write between its batches. Call it in no transaction."""
    papers: list[Paper] = []
    for batch in batches(drafts):
        if papers:
            let_writers_in()
        on_progress(Progress("papers", len(papers), len(drafts), message="Adding the papers…"))
        papers += _add_batch(project, batch)
    if papers:
        _match_references(project)
    return papers


@transaction.atomic
def paste_abstract(citation: Citation, text: str) -> None:
    """Give a citation, and the project's others of the same paper, the abstract a user typed."""
    passages = abstract_passages(text)
    if not passages:
        raise UserError("The abstract is empty. Paste its text.")
    if not any(map(str.isalpha, _ADDRESS.sub("", text))):
        raise UserError(
            "That is an address or a number, not an abstract. Open the paper's page, and paste "
            "the text of its abstract."
        )
    project = citation.sentence.article.project
    known = citation.paper or Paper()
    draft = PaperDraft(
        passages=passages,
        url=citation.url,
        title=known.title,
        doi=known.doi,
        pmid=known.pmid,
        pmcid=known.pmcid,
        authors=tuple(known.authors),
        journal=known.journal,
        year=known.year,
        publication_types=tuple(known.publication_types),
        species=tuple(known.species),
        notice=known.notice,
        is_preprint=known.is_preprint,
        # One with no identifier is known only by the key of its first text.
        aliases=tuple(known.keys.values_list("key", flat=True)) if known.project_id else (),
    )
    [paper] = add_papers(project, [draft])
    withhold([paper], citation.sentence.article)
    give_paper(citation, paper, current_abstracts([paper])[paper.pk])
    save_outcomes([citation], overwrite=True)


def _add_batch(project: Project, drafts: Sequence[PaperDraft]) -> list[Paper]:
    keys = [key for draft in drafts for key in keys_of(draft)]
    with transaction.atomic():
        saved = save_papers(project.pk, drafts)
        follow_papers(saved)
        _resolve_waiting(project, keys)
        _cite_other_links(project, keys)
    return saved


def _match_references(project: Project) -> None:
    """Only once all the papers are in, since a later batch may hold a second that fits."""
    # By key alone, as below.
    unmatched = Citation.objects.filter(key="").exclude(reference="")
    rows = unmatched.select_related("sentence__article").iterator()
    waiting = [each for each in rows if each.sentence.article.project_id == project.pk]
    match_in_project(project.pk, waiting)
    if any(each.url and each.state == Citation.State.PENDING for each in waiting):
        resolve_project.enqueue(project_id=project.pk)


def _resolve_waiting(project: Project, keys: Sequence[str]) -> None:
    for batch in batches(keys):
        shared = PaperKey.objects.filter(project=None, key__in=batch).values("paper")
        # By key alone, since SQLite would otherwise walk through the project's articles.
        cited = Citation.objects.exclude(state=Citation.State.RESOLVED).select_related(
            "sentence__article"
        )
        found = {*cited.filter(key__in=batch), *cited.filter(paper__in=shared)}
        waiting = [each for each in found if each.sentence.article.project_id == project.pk]
        save_outcomes(match_stored(project.pk, waiting))


def _cite_other_links(project: Project, keys: Sequence[str]) -> None:
    for batch in batches(keys):
        filed = OtherLinkKey.objects.filter(project=project, key__in=batch)
        for row in filed.select_related("sentence"):
            for link in row.sentence.other_links:
                if link_key(link[2]) == row.key:
                    cite_link(row.sentence, *link)
