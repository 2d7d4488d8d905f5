"""Asking a project's sources about the claims that wait for evidence. No model is needed."""

from collections.abc import Iterator

from annotations.items.searches import due_searches, record_retrieval
from corpus.evidence import retrieve
from corpus.models import Project
from ml.progress import OnProgress, Progress


def gather(project: Project, on_progress: OnProgress) -> Iterator[None]:
    """Newest article first, yielding after each claim. No transaction is open during a search."""
    due = due_searches().filter(project=project).select_related("claim__sentence__article")
    done = 0
    while search := due.order_by("-claim__sentence__article_id", "pk").first():
        on_progress(Progress("search", done, done + due.count(), message="Searching for evidence…"))
        claim = search.claim
        found = retrieve(project, claim.text, article=claim.sentence.article)
        record_retrieval(search, found.passages, found.failures, was_answered=bool(found.searched))
        done += 1
        yield


def projects_with_searches() -> set[int]:
    due = due_searches().filter(project__is_scratch=False)
    return set(due.values_list("project", flat=True).distinct())
