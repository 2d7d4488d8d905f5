"""Starting, watching and stopping the build of an unlabelled set."""

from django.db import transaction

from corpus.models import Project
from jobs import control
from jobs.errors import UserError
from jobs.kinds import job
from jobs.models import Job, Queue
from jobs.running import Attempt
from verification.models.unlabelled import UnlabelledSet
from verification.training.unlabelled.building import Build


@job(Queue.TRAINING, name="verification.unlabelled.launching.build_unlabelled_set")
def build_unlabelled_set(attempt: Attempt, *, project_id: int) -> dict[str, list[str]] | None:
    unlabelled = UnlabelledSet.objects.filter(project=project_id).first()
    return {"failures": Build(unlabelled, attempt.on_progress).run()} if unlabelled else None


def set_of(project: Project) -> UnlabelledSet:
    """The project's set. It is unsaved until its first build."""
    return UnlabelledSet.objects.filter(project=project).first() or UnlabelledSet(project=project)


def last_build(project: Project) -> Job | None:
    return build_unlabelled_set.latest(project_id=project.pk)


def unfinished_build(project: Project) -> Job | None:
    last = last_build(project)
    return last if last and not last.is_finished else None


@transaction.atomic
def prepare(project: Project, keywords: str | None = None) -> UnlabelledSet:
    """The project's set, ready for a build. With no keywords given, it keeps those that it has."""
    unlabelled, _ = UnlabelledSet.objects.select_for_update().get_or_create(project=project)
    if keywords is not None and keywords != unlabelled.keywords:
        _check_is_idle(project)
        unlabelled.keywords = keywords
        unlabelled.save()
        unlabelled.articles.all().delete()
    return unlabelled


@transaction.atomic
def launch(project: Project, keywords: str | None = None) -> Job:
    """A second click starts no second build."""
    prepare(project, keywords)
    return unfinished_build(project) or build_unlabelled_set.enqueue(project_id=project.pk)


def cancel(project: Project) -> None:
    if build := unfinished_build(project):
        control.cancel(build)


@transaction.atomic
def clear(project: Project) -> None:
    """Forget all but the keywords, so that the next build uses today's models and sources."""
    if unlabelled := UnlabelledSet.objects.select_for_update().filter(project=project).first():
        _check_is_idle(project)
        unlabelled.articles.all().delete()
        unlabelled.sentences.all().delete()
        unlabelled.paraphrases.all().delete()


def _check_is_idle(project: Project) -> None:
    if unfinished_build(project):
        raise UserError("The set is being built. Cancel that, or wait until it has finished.")
