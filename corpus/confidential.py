"""Confidential checks, about which nothing is sent to any outside service.

The HTTP client sends nothing until its caller has said what the request is about:

    with asking_about(*papers):
        service.fetch("doi", [paper.doi for paper in papers])

If one of them is confidential, every request in the block raises a FetchError. So leave those out
first, with `shareable`. What concerns no check, such as a feed, is `with asking_about():`.
"""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TypeVar

from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from corpus.bulk import batches
from corpus.models import Article, Citation, Paper, Sentence
from jobs.clearance import Clearance, clearance

Subject = Article | Sentence | Citation | Paper
S = TypeVar("S", bound=Subject)

_citing = Citation.objects.filter(paper=OuterRef("pk"))


def _cited(*, is_confidential: bool) -> Exists:
    """Whether a current story of that kind cites the paper."""
    current = _citing.filter(sentence__article__replaced_by=None)
    return Exists(current.filter(sentence__article__is_confidential=is_confidential))


_IS_CONFIDENTIAL: dict[type[Model], Q] = {
    Article: Q(is_confidential=True),
    Sentence: Q(article__is_confidential=True),
    Citation: Q(sentence__article__is_confidential=True) | Q(paper__is_confidential=True),
    # To ask about a published paper that only a confidential story cites would give that away.
    Paper: Q(is_confidential=True)
    | Q(
        Exists(_citing.filter(sentence__article__is_confidential=True)),
        ~_cited(is_confidential=False),
    ),
}


def asking_about(*subjects: Subject) -> AbstractContextManager[None]:
    """Let the block's requests out, unless one of their subjects is confidential."""
    return clearance(Clearance.CONFIDENTIAL if confidential_among(subjects) else Clearance.PUBLIC)


def shareable(rows: QuerySet[S]) -> QuerySet[S]:
    """The articles, sentences, citations or papers about which a service may hear."""
    return rows.exclude(_IS_CONFIDENTIAL[rows.model])


def make_confidential(article: Article) -> None:
    article.is_confidential = True
    article.save(update_fields=["is_confidential"])


def withhold(papers: Iterable[Paper], article: Article) -> None:
    """Mark the project's papers that came with this story, if it is confidential.

    One that a public story rests on is no secret, and must still be watched for notices.
    """
    if article.is_confidential:
        for batch in batches(paper.pk for paper in papers):
            Paper.objects.filter(~_cited(is_confidential=False), pk__in=batch).update(
                is_confidential=True
            )


@transaction.atomic
def make_public(article: Article) -> None:
    """Its earlier versions stay confidential, as do papers that another such story rests on."""
    article.is_confidential = False
    article.save(update_fields=["is_confidential"])
    cited = Citation.objects.filter(sentence__article=article).values("paper")
    Paper.objects.filter(~_cited(is_confidential=True), pk__in=cited).update(is_confidential=False)


def confidential_among(subjects: Iterable[S]) -> set[S]:
    """The database is asked, since a story can be marked while a job has it in hand."""
    stored = [each for each in subjects if each.pk]
    found = set()
    for model, is_confidential in _IS_CONFIDENTIAL.items():
        for batch in batches(each for each in stored if isinstance(each, model)):
            rows = model._default_manager.filter(is_confidential, pk__in=[it.pk for it in batch])
            ids = set(rows.values_list("pk", flat=True))
            found |= {each for each in batch if each.pk in ids}
    return found
