"""Saying which papers a story is about. `Article.about` holds them."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from corpus.bulk import insert
from corpus.citations import announce, give_paper, match_stored, save_outcomes
from corpus.footers import about_copy
from corpus.links import link_key
from corpus.models import Article, Citation, Paper, Scope, Sentence
from corpus.papers import current_abstracts
from corpus.resolution import resolve_project
from corpus.scopes import want_placing, widen
from corpus.text import storable


@transaction.atomic
def add_about(article: Article, papers: Sequence[Paper], urls: Sequence[str]) -> None:
    """Check the whole story against these papers too. Those given by address are looked up."""
    Article.objects.select_for_update(no_key=True).get(pk=article.pk)
    widen(article, Scope.STORY)
    _prefer(article, papers)
    first, abstracts = _first_sentence(article), current_abstracts(papers)
    supplied = [_about(first, paper.url) for paper in papers]
    for citation, paper in zip(supplied, papers, strict=True):
        give_paper(citation, paper, abstracts[paper.pk])
    addressed = [_about(first, url) for url in urls]
    match_stored(article.project_id, addressed)
    _add(article, [*supplied, *addressed])


@transaction.atomic
def drop_about(article: Article, citation_id: int) -> None:
    """The story is not about this paper after all. Sentences that people worked on stay with it."""
    if article.about.filter(pk=citation_id).delete()[0]:
        want_placing(article.project_id, [article])


def given_about(article: Article) -> QuerySet[Citation]:
    """Those that somebody gave, as opposed to those that its footer names."""
    return article.about.exclude(sentence__kind=Sentence.Kind.REFERENCE)


def inherit_about(earlier: Article, article: Article) -> None:
    """A new version keeps the papers that were given for the story. It has its own footer."""
    if given := given_about(earlier):
        widen(article, Scope.STORY)
        first = _first_sentence(article)
        _add(article, [about_copy(each, first) for each in given])


def _prefer(article: Article, papers: Sequence[Paper]) -> None:
    """Links that had a service's record of one of these papers get the supplied text instead."""
    links = Citation.objects.filter(sentence__article=article, paper__project=None).exclude(url="")
    matched = match_stored(article.project_id, list(links.exclude(origin=Citation.Origin.STORY)))
    save_outcomes([each for each in matched if each.paper in papers], overwrite=True)


def _add(article: Article, citations: Sequence[Citation]) -> None:
    known, new = {each.paper_id or each.key for each in article.about}, []
    for citation in citations:
        if (name := citation.paper_id or citation.key) not in known:
            known.add(name)
            new.append(citation)
    announce(each.pk for each in insert(new))
    if any(each.state == Citation.State.PENDING for each in new):
        resolve_project.enqueue(project_id=article.project_id)
    want_placing(article.project_id, [article])


def _first_sentence(article: Article) -> Sentence:
    text = article.sentences.exclude(kind=Sentence.Kind.TITLE)
    return text.exclude(kind=Sentence.Kind.REFERENCE).first() or text[0]


def _about(sentence: Sentence, url: str) -> Citation:
    return about_copy(Citation(url=storable(url), key=link_key(url) if url else ""), sentence)
