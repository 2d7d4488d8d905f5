"""A story's versions, each of which names the one that replaced it."""

from functools import partial

from django.db import transaction

from corpus.about import given_about, inherit_about
from corpus.citations import OUTCOME, announce
from corpus.models import Article, Citation, Project
from corpus.scopes import want_placing, widen
from corpus.signals import article_replaced
from jobs.errors import UserError


def story_named(project: Project, article_id: int) -> Article:
    if article := project.articles.filter(pk=article_id).first():
        return article
    raise UserError(f"This project has no article {article_id}. Choose one of its stories.")


def version_before(article: Article) -> Article | None:
    return article.earlier_versions.order_by("pk").last() if article.version > 1 else None


def earlier_versions(article: Article) -> list[Article]:
    """The newest first."""
    found = [article]
    while before := version_before(found[-1]):
        found.append(before)
    return found[1:]


def later_versions(article: Article) -> list[Article]:
    found = [article]
    while after := found[-1].replaced_by:
        found.append(after)
    return found[1:]


def versions_of(article: Article) -> list[Article]:
    """The oldest first."""
    return [*reversed(earlier_versions(article)), article, *later_versions(article)]


def newest_version(article: Article) -> Article:
    return [article, *later_versions(article)][-1]


def replace_version(earlier: Article, article: Article) -> None:
    """Put an article in the place of another. The caller has taken the project's turn."""
    article.version = earlier.version + 1
    article.is_confidential |= earlier.is_confidential
    article.save(update_fields=["version", "is_confidential"])
    # Else a story could become ready because less of it is checked.
    widen(article, earlier.claims)
    if not given_about(article).exists():
        inherit_about(earlier, article)
    want_placing(article.project_id, [article])
    _keep_chosen_papers(earlier, article)
    earlier.replaced_by = article
    earlier.save(update_fields=["replaced_by"])
    transaction.on_commit(partial(article_replaced.send, Article, article_id=earlier.pk))


def _keep_chosen_papers(earlier: Article, article: Article) -> None:
    """The same reference, or the same sentence's mention, means the paper that a person chose."""
    rows = Citation.objects.filter(is_withdrawn=False).select_related("sentence")
    theirs = rows.filter(sentence__article=earlier).exclude(chosen_by="")
    chosen = {_naming(each): each for each in theirs}
    if not chosen:
        return
    for citation in rows.filter(sentence__article=article, chosen_by=""):
        if not (source := chosen.get(_naming(citation))):
            continue
        if citation.abstract_id and citation.paper_id != source.paper_id:
            # A verdict on the paper that it was matched with must not stand for the chosen one.
            Citation.objects.filter(pk=citation.pk).update(is_withdrawn=True)
            announce([citation.pk])
            citation.pk = None
        for name in ("url", "key", "chosen_by", *OUTCOME):
            setattr(citation, name, getattr(source, name))
        citation.save()
        announce([citation.pk])


def _naming(citation: Citation) -> tuple[object, ...]:
    if citation.origin == Citation.Origin.REFERENCE and citation.reference:
        return citation.origin, citation.reference
    return citation.origin, citation.sentence.text, citation.start
