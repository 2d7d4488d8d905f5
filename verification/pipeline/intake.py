"""Storing what a check brought: at once or, if that would take long, in a worker."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from annotations.items.searches import refresh_searches
from annotations.review.items import mark_as_claim
from annotations.signals import suggestions_wanted
from corpus.about import given_about
from corpus.articles import store_article
from corpus.bulk import BATCH_SIZE
from corpus.citations import announce
from corpus.confidential import asking_about, make_confidential, withhold
from corpus.drafts import ArticleDraft, PaperDraft
from corpus.files.shapes import from_json, to_json
from corpus.fulltext.drafts import WholePaper
from corpus.given_papers import NO_PAPERS, GivenPapers, attach
from corpus.library import add_papers, add_papers_in_turns
from corpus.models import WITH_UNCITED, Article, Citation, Paper, Project
from corpus.reading import read_url
from corpus.tasks import fetch_article
from corpus.versions import story_named
from jobs.errors import UserError
from jobs.kinds import job
from jobs.models import Job, Queue
from jobs.running import Attempt
from verification.models import WaitingCheck

MOST_PAPERS_AT_ONCE = BATCH_SIZE
NOT_FETCHED = (
    "A confidential check fetches nothing, not even the story. Give its text or its file instead."
)


@dataclass(frozen=True)
class Check:
    claims: str
    papers: tuple[PaperDraft, ...] = ()
    # The article, or else the address at which to fetch it.
    draft: ArticleDraft | None = None
    url: str = ""
    # Its one sentence was typed as a claim.
    is_claim: bool = False
    about: GivenPapers = NO_PAPERS
    is_confidential: bool = False
    # The id of an article of the story that this is a new version of.
    replaces: int | None = None


def take_in(project: Project, user: User, check: Check) -> Article | Job:
    """The stored article, or the job that will store it."""
    revised = project.articles.filter(pk=check.replaces or 0, is_confidential=True)
    if check.url and (check.is_confidential or revised.exists()):
        raise UserError(NOT_FETCHED)
    if len(check.papers) > MOST_PAPERS_AT_ONCE or (check.url and (check.about or check.replaces)):
        content = json.dumps(to_json(check))
        with transaction.atomic():
            # They would come back from the JSON without their bodies.
            add_papers(project, [it for it in check.papers if isinstance(it, WholePaper)])
            waiting = WaitingCheck.objects.create(project=project, content=content)
            return take_in_later.enqueue(
                project_id=project.pk, check_id=waiting.pk, user_id=user.pk
            )
    if check.draft is None:
        add_papers(project, check.papers)
        return fetch_article.enqueue(
            project_id=project.pk, url=check.url, user_id=user.pk, claims=check.claims
        )
    with transaction.atomic():
        return _store(project, user, check.draft, check, add_papers(project, check.papers))


@job(Queue.INTAKE, name="verification.pipeline.intake.take_in_later")
def take_in_later(
    attempt: Attempt, *, project_id: int, check_id: int, user_id: int
) -> dict[str, Any]:
    """The papers go first, because they are tried before any service."""
    waiting = WaitingCheck.objects.filter(project=project_id, pk=check_id).first()
    user = User.objects.filter(pk=user_id).first()
    if waiting is None or user is None:
        raise UserError("This check is no longer stored. Send it again.")
    check = from_json(Check, json.loads(waiting.content))
    papers = add_papers_in_turns(waiting.project, check.papers, attempt.on_progress)
    attempt.report(message="Reading the article…")
    with asking_about():
        draft = check.draft or read_url(check.url)
    # Together, so that a crash in between cannot leave a job to be run again with no check.
    with transaction.atomic():
        result = {"article_id": _store(waiting.project, user, draft, check, papers).pk}
        waiting.delete()
        attempt.finish(Job.State.SUCCEEDED, result=result)
    return result


@transaction.atomic
def store_story(
    project: Project, user: User | None, draft: ArticleDraft, check: Check
) -> tuple[Article, bool]:
    """In one transaction, so that no worker sees a confidential story before it is marked."""
    earlier = story_named(project, check.replaces) if check.replaces else None
    article, is_new = store_article(
        project, draft, added_by=user, claims=check.claims, replaces=earlier
    )
    if check.is_confidential:
        make_confidential(article)
    if check.about:
        if is_new:
            # Papers that come with a new version take the place of those that it inherited.
            given_about(article).delete()
        attach(article, check.about)
    return article, is_new


def _store(
    project: Project, user: User, draft: ArticleDraft, check: Check, papers: Sequence[Paper]
) -> Article:
    article, is_new = store_story(project, user, draft, check)
    withhold(papers, article)
    if not is_new and check.claims in WITH_UNCITED:
        refresh_searches(article)
    if check.is_claim:
        mark_as_claim(article.sentences.get(), user)
    if not is_new:
        # The first request may have died between storing it and telling the workers.
        links = Citation.objects.checked().filter(sentence__article=article)
        announce(links.values_list("pk", flat=True))
        suggestions_wanted.send(Article, project_id=project.pk)
    return article
