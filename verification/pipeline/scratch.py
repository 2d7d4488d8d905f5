"""Checking an article here and now, for the command line, in a project that is then deleted."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from corpus.citations import match_stored, save_outcomes
from corpus.drafts import ArticleDraft
from corpus.evidence.sources import chosen_sources
from corpus.fulltext.fetching import fetch_full_texts_of
from corpus.given_papers import NO_PAPERS, GivenPapers
from corpus.matching.stored import match_in_project
from corpus.models import Article, Citation, Project, SourceChoice
from corpus.notices.asking import ask_about_article
from corpus.projects import create_project
from corpus.resolution import resolve_citations
from jobs.kinds import jobs_suppressed
from ml.progress import OnProgress
from verification.models import Task
from verification.pipeline.checks import sought_in
from verification.pipeline.gathering import gather
from verification.pipeline.intake import Check, store_story
from verification.pipeline.steps import run_steps
from verification.registry.versions import active_version

THRESHOLDS = ("detection_threshold", "review_threshold")


@contextmanager
def scratch_project(like: Project | None = None) -> Iterator[Project]:
    """One that has the sources, thresholds and models of `like`, and for which no job is queued."""
    thresholds = {name: getattr(like, name) for name in THRESHOLDS} if like else {}
    project = create_project(f"verify-{uuid4()}", is_scratch=True, **thresholds)
    try:
        if like:
            project.stands_in_for = like.pk
            SourceChoice.objects.create(project=project, sources=chosen_sources(like))
            for task in Task:
                project.activations.create(version=active_version(task, like))
        with jobs_suppressed():
            yield project
    finally:
        project.delete()


def borrow_library(project: Project, lender: Project) -> None:
    """Search the lender's documents and abstracts too, where they lie, in one index."""
    project.lenders += (lender.pk,)


def check_now(
    project: Project,
    draft: ArticleDraft,
    claims: str,
    on_progress: OnProgress,
    *,
    papers_of: Project | None = None,
    about: GivenPapers = NO_PAPERS,
    is_confidential: bool = False,
) -> Article:
    """Do what the workers would. `papers_of` supplies abstracts that `project` does not have."""
    check = Check(claims, about=about, is_confidential=is_confidential)
    article = store_story(project, None, draft, check)[0]
    if papers_of:
        lacking = sought_in(article).exclude(state=Citation.State.RESOLVED)
        save_outcomes(match_stored(papers_of.pk, list(lacking)))
        match_in_project(papers_of.pk, lacking.all())
    resolve_citations(sought_in(article))
    fetch_full_texts_of(sought_in(article))
    for work in (run_steps, gather, run_steps):
        for _ in work(project, on_progress):
            pass
    # Last, since evidence brings papers too. The models read again what a notice changes.
    ask_about_article(article)
    for _ in run_steps(project, on_progress):
        pass
    return article
