"""Which of an article's claims are checked: those with a link, those with none, or both."""

from collections.abc import Sequence
from functools import partial

from django.db import transaction

from corpus.citations import announce
from corpus.models import Article, Citation, Scope, Sentence
from corpus.resolution import resolve_project
from corpus.signals import detection_wanted


def want_detection(project_id: int, articles: Sequence[Article]) -> None:
    """Have the detector read these articles, if their uncited claims are checked."""
    wanted = [each for each in articles if each.claims != Scope.CITED and not each.replaced_by_id]
    body = Sentence.objects.filter(article__in=wanted, kind=Sentence.Kind.BODY, citations=None)
    if body.update(needs_detection=True):
        transaction.on_commit(partial(detection_wanted.send, Sentence, project_id=project_id))


def widen(article: Article, claims: str) -> None:
    """Check these claims as well. What was checked before stays checked."""
    before = article.claims
    if before in (claims, Scope.ALL):
        return
    with transaction.atomic():
        article.claims = Scope.ALL
        article.save(update_fields=["claims"])
        if before == Scope.CITED:
            want_detection(article.project_id, [article])
        else:
            links = Citation.objects.filter(sentence__article=article)
            announce(links.values_list("pk", flat=True))
            resolve_project.enqueue(project_id=article.project_id)
