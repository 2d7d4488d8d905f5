"""Matching references among the papers that a project already has. It asks no service."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Q

from corpus.citations import give_paper, save_outcomes
from corpus.fulltext.showing import papers_of
from corpus.links import link_key
from corpus.matching.closeness import YEARS_APART, closest, title_words
from corpus.models import Citation, Paper
from corpus.papers import current_abstracts
from corpus.reading.names import family_name, name_parts
from corpus.reading.works import Work, read_work


def match_in_project(project_id: int, citations: Iterable[Citation]) -> dict[Citation, int]:
    """Give and save each reference its paper. Returns the others, with how many papers fit each."""
    works = {it: read_work(it.reference) for it in citations if it.is_unmatched and it.reference}
    if not works:
        return {}
    shelf = _Shelf(project_id, list(works.values()))
    left, found = {}, defaultdict(list)
    for citation, work in works.items():
        fitting = shelf.fitting(work, citation.sentence.article_id)
        if len(fitting) == 1:
            found[fitting[0]].append(citation)
        else:
            left[citation] = len(fitting)
    for paper, own in found.items():
        settle_on(paper, own)
    return left


@transaction.atomic
def settle_on(paper: Paper, citations: Sequence[Citation]) -> None:
    """Give them this paper. If it has no abstract and may be looked up, they wait for that."""
    abstract = current_abstracts([paper]).get(paper.pk)
    lead_to(paper.url, citations)
    if abstract or not paper.url or paper.is_confidential:
        for citation in citations:
            give_paper(citation, paper, abstract)
        save_outcomes(citations)


@transaction.atomic
def lead_to(url: str, citations: Sequence[Citation]) -> None:
    """From here on they are looked up like links. What a person gave one meanwhile stays."""
    key = link_key(url) if url else ""
    for citation in citations:
        citation.url, citation.key, citation.state = url, key, Citation.State.PENDING
        citation.problem = citation.doubt = ""
        unchanged = Citation.objects.filter(
            pk=citation.pk, chosen_by=citation.chosen_by, paper=None
        )
        unchanged.update(url=url, key=key, state=citation.state, problem="", doubt="")


class _Shelf:
    """The project's papers of the right years, by words that a reference to each must hold."""

    def __init__(self, project_id: int, works: Sequence[Work]) -> None:
        papers = papers_of(project_id).exclude(title="", authors=[])
        if all(work.year for work in works):
            apart = range(-YEARS_APART, YEARS_APART + 1)
            years = {work.year + gap for work in works if work.year for gap in apart}
            papers = papers.filter(Q(year__in=years) | Q(year=None))
        self._by_word: dict[str, list[Paper]] = defaultdict(list)
        for paper in papers.iterator():
            author = name_parts(family_name(paper.authors[0]))[-1:] if paper.authors else []
            for word in {*author, max(title_words(paper.title), key=len, default="")}:
                self._by_word[word].append(paper)
        self._cited: dict[int, set[int]] = {}

    def fitting(self, work: Work, article_id: int) -> list[Paper]:
        words = {*name_parts(work.words), *title_words(work.words)}
        papers = {paper for word in words for paper in self._by_word.get(word, ())}
        if work.is_bare:
            # What another story cites says nothing of which Lee this one means.
            cited = self._cited_by(article_id)
            papers = {paper for paper in papers if paper.project_id or paper.pk in cited}
        fitting = closest(work, papers, is_trusted=True)
        # The library may have its own copy of a shared paper, and that one comes first.
        in_order = sorted(fitting, key=lambda paper: (bool(paper.project_id), paper.pk))
        return list({paper.doi or paper.pmid or paper.pk: paper for paper in in_order}.values())

    def _cited_by(self, article_id: int) -> set[int]:
        if article_id not in self._cited:
            citations = Citation.objects.filter(sentence__article=article_id)
            self._cited[article_id] = set(citations.values_list("paper", flat=True))
        return self._cited[article_id]
