"""Which of an article's claims are checked: cited ones, the rest of the story, uncited ones."""

from collections.abc import Sequence
from functools import partial

from django.db import transaction
from django.db.models import Exists, OuterRef

from corpus.citations import announce
from corpus.footers import note_footer_papers
from corpus.models import (
    WITH_CITED,
    WITH_STORY,
    WITH_UNCITED,
    Article,
    Citation,
    Scope,
    Sentence,
)
from corpus.resolution import resolve_project
from corpus.signals import detection_wanted


def want_detection(project_id: int, articles: Sequence[Article]) -> None:
    """Have the detector read these articles, if their uncited claims are checked."""
    wanted = [each for each in articles if each.claims in WITH_UNCITED and not each.replaced_by_id]
    cited = Citation.objects.filter(origin=Citation.Origin.LINK, sentence=OuterRef("pk"))
    body = Sentence.objects.filter(~Exists(cited), article__in=wanted, kind=Sentence.Kind.BODY)
    if body.update(needs_detection=True):
        transaction.on_commit(partial(detection_wanted.send, Sentence, project_id=project_id))


def want_placing(project_id: int, articles: Sequence[Article]) -> None:
    """Have the sentences of these articles placed with their papers, if whole stories are checked.

    Call it after giving an article another paper.
    """
    wanted = [each.pk for each in articles if each.claims in WITH_STORY and not each.replaced_by_id]
    if Article.objects.filter(pk__in=wanted).update(needs_placing=True):
        transaction.on_commit(partial(detection_wanted.send, Article, project_id=project_id))


def joined(first: str, second: str) -> Scope:
    """The narrowest scope that checks all that either does."""
    if first == second:
        return Scope(first)
    has_uncited = first in WITH_UNCITED or second in WITH_UNCITED
    if first in WITH_STORY or second in WITH_STORY:
        return Scope.EVERYTHING if has_uncited else Scope.STORY
    return Scope.ALL


def widen(article: Article, claims: str) -> None:
    """Check these claims as well. What was checked before stays checked."""
    before, after = article.claims, joined(article.claims, claims)
    if before == after:
        return
    with transaction.atomic():
        article.claims = after
        article.save(update_fields=["claims"])
        if before not in WITH_UNCITED:
            want_detection(article.project_id, [article])
        if before not in WITH_STORY:
            note_footer_papers([article])
            want_placing(article.project_id, [article])
        if before not in WITH_CITED:
            links = Citation.objects.filter(sentence__article=article)
            announce(links.values_list("pk", flat=True))
            resolve_project.enqueue(project_id=article.project_id)
