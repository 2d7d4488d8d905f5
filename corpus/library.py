"""A project's own papers: uploaded or pasted, tried before any service, and seen by no one else."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import QuerySet

from corpus.articles import cite_link
from corpus.bulk import batches
from corpus.citations import follow_papers, give_paper, match_stored, save_outcomes
from corpus.drafts import PaperDraft
from corpus.links import link_key
from corpus.models import Citation, Paper, PaperKey, Project, Sentence
from corpus.papers import current_abstracts, keys_of, save_papers
from corpus.reading import abstract_passages
from jobs.errors import UserError


def add_papers(project: Project, drafts: Iterable[PaperDraft]) -> list[Paper]:
    """The library's paper for each draft. Links that were waiting for one of them get it."""
    papers: list[Paper] = []
    keys: set[str] = set()
    for batch in batches(drafts):
        batch_keys = [key for draft in batch for key in keys_of(draft)]
        with transaction.atomic():
            saved = save_papers(project.pk, batch)
            follow_papers(saved)
            _resolve_waiting(project, batch_keys)
        papers += saved
        keys.update(batch_keys)
    _cite_other_links(project, keys)
    return papers


@transaction.atomic
def paste_abstract(citation: Citation, text: str) -> None:
    """Give a citation, and the project's others of the same paper, the abstract a user typed."""
    passages = abstract_passages(text)
    if not passages:
        raise UserError("The abstract is empty. Paste its text.")
    project = citation.sentence.article.project
    known = citation.paper or Paper()
    draft = PaperDraft(
        passages=passages,
        url=citation.url,
        title=known.title,
        doi=known.doi,
        pmid=known.pmid,
        pmcid=known.pmcid,
        journal=known.journal,
        year=known.year,
        publication_types=tuple(known.publication_types),
        species=tuple(known.species),
        notice=known.notice,
        is_preprint=known.is_preprint,
    )
    [paper] = add_papers(project, [draft])
    give_paper(citation, paper, current_abstracts([paper])[paper.pk])
    save_outcomes([citation], overwrite=True)


def _resolve_waiting(project: Project, keys: Sequence[str]) -> None:
    waiting = Citation.objects.filter(sentence__article__project=project).exclude(
        state=Citation.State.RESOLVED
    )
    for batch in batches(keys):
        shared = PaperKey.objects.filter(project=None, key__in=batch).values("paper")
        found = {*waiting.filter(key__in=batch), *waiting.filter(paper__in=shared)}
        save_outcomes(match_stored(project.pk, list(found)))


def _cite_other_links(project: Project, keys: set[str]) -> None:
    sentences: QuerySet[Sentence] = Sentence.objects.filter(article__project=project)
    rows = sentences.exclude(other_links=[]).order_by().values_list("pk", "other_links")
    matches = [
        (pk, link) for pk, links in rows.iterator() for link in links if link_key(link[2]) in keys
    ]
    for pk, link in matches:
        cite_link(sentences.get(pk=pk), *link)
