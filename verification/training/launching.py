"""Checking a run before it starts, launching it, and launching it again as answers come in."""

from dataclasses import dataclass, field

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from corpus.access import projects_managed_by
from corpus.models import Project
from jobs import control
from jobs.errors import UserError
from jobs.models import Job
from jobs.storage import is_shared
from ml import recipes
from ml.errors import ModelError
from ml.evaluation.gate import MIN_ITEMS
from ml.recipes.judges import REFIT
from ml.records import JUDGE, JudgeExample
from verification import tasks
from verification.models import TrainingRun
from verification.registry.dataset_files import data_folder
from verification.registry.versions import active_version
from verification.training.data import Data, count_new_answers, data_for, examples_of, left_out
from verification.training.examples import EXAMPLES

MIN_TRAIN = 10
MIN_DEV = 2

REPEATING_RUNS = TrainingRun.objects.filter(retrain_every__isnull=False)
_PROJECTS_THAT_RETRAIN = REPEATING_RUNS.order_by().values_list("project", flat=True)


@dataclass(frozen=True)
class Readiness:
    train: int = 0
    dev: int = 0
    test: int = 0
    problems: list[str] = field(default_factory=list)
    # Worth knowing, but no reason to stop.
    notes: list[str] = field(default_factory=list)


def runs_for(user: User) -> QuerySet[TrainingRun]:
    if user.is_superuser:
        return TrainingRun.objects.all()
    return TrainingRun.objects.filter(project__in=projects_managed_by(user))


def check(run: TrainingRun) -> Readiness:
    """How much data an unsaved run would have, and all that would stop it."""
    if not run.dataset and not (run.project and run.use_answers):
        return Readiness(problems=["Choose a project’s answers, a public data set, or both."])
    if not run.dataset and run.task not in EXAMPLES:
        return Readiness(problems=["Answers do not teach this model. Choose a public data set."])
    problems = []
    if run.retrain_every and not (run.project and run.use_answers):
        problems.append("Retraining follows a project’s answers. Choose a project and use them.")
    if run.retrain_every and run.task not in EXAMPLES:
        problems.append("Answers do not teach this model, so there is nothing to retrain it for.")
    try:
        problems += _recipe_problems(run)
        data = data_for(run)
    except (UserError, ModelError) as error:
        return Readiness(problems=[*problems, str(error)])
    if run.recipe.uda_ratio and not data.unlabelled:
        problems.append(
            "UDA needs a project’s unlabelled set. Choose a project, and build its set."
        )
    if len(data.train) < MIN_TRAIN or len(data.dev) < MIN_DEV:
        problems.append(
            f"Too few settled answers: {len(data.train)} to train on and {len(data.dev)} for "
            f"measuring the model, where {MIN_TRAIN} and {MIN_DEV} are needed. "
            "Annotate more items, or add a public data set."
        )
    if _is_judge_without_near_misses(run, data):
        problems.append(
            "A new judge needs near misses whose wrong words are marked. Add the public data set "
            f"“Near misses”, or choose {REFIT.name}, which learns from answers alone."
        )
    notes = left_out(run)
    if run.recipe.name == REFIT.name and run.recipe != REFIT:
        notes.append("A refit keeps its judge’s design. Changes to the recipe are not used.")
    if run.retrain_every and len(data.test) < MIN_ITEMS:
        notes.append(
            f"No model is activated automatically until {MIN_ITEMS} items are held out. "
            f"There are {len(data.test)} so far, and about one answer in seven joins them."
        )
    return Readiness(len(data.train), len(data.dev), len(data.test), problems, notes)


def _is_judge_without_near_misses(run: TrainingRun, data: Data) -> bool:
    if run.task != JUDGE or run.start_from or run.recipe.name == REFIT.name:
        return False
    examples = examples_of([*data.train, *data.dev])
    is_marked = any(isinstance(it, JudgeExample) and it.wrong_words for it in examples)
    return not is_marked and "near_misses" not in run.recipe.mixed_in


def _recipe_problems(run: TrainingRun) -> list[str]:
    if run.start_from:
        return []
    recipe = REFIT if run.recipe.name == REFIT.name else run.recipe
    if is_shared():
        # Another machine may train it. That one checks its own encoders and files as it begins.
        return recipes.portable_problems(recipe, data_folder())
    return recipes.problems(recipe, data_folder(), encoders=settings.ENCODERS_DIR)


@transaction.atomic
def launch(run: TrainingRun) -> TrainingRun:
    """Save a run that has passed `check`, and hand it to the training worker."""
    if run.retrain_every:
        stop_retraining(run.task, run.project)
    run.save()
    run.job = tasks.train.enqueue(run_id=run.pk)
    run.save(update_fields=["job"])
    return run


def cancel(run: TrainingRun) -> None:
    if run.job:
        control.cancel(run.job)


@transaction.atomic
def resume(run: TrainingRun) -> None:
    """Continue a failed or cancelled run from its last checkpoint."""
    if not run.job or run.job.state not in (Job.State.FAILED, Job.State.CANCELLED):
        raise UserError("Only a run that failed or was cancelled can be resumed.")
    run.job = control.retry(run.job)


def interrupted_run(number: int) -> TrainingRun:
    """A run that the `train` command began and did not finish."""
    run = TrainingRun.objects.filter(pk=number, job=None, version=None).first()
    if run is None:
        raise UserError(f"Run {number} is not an unfinished run from the command line.")
    return run


def stop_retraining(task: str, project: Project | None) -> None:
    TrainingRun.objects.filter(task=task, project=project).update(retrain_every=None)


def retrain_if_due(project_id: int) -> None:
    """Repeat each run that asked for it, once enough new answers can teach its model."""
    # Each settled item asks, and most projects repeat no run.
    if project_id not in _PROJECTS_THAT_RETRAIN.all():
        return
    standing = REPEATING_RUNS.filter(project_id=project_id)
    for last in standing.exclude(job__state__in=Job.UNFINISHED):
        if count_new_answers(last.task, project_id, last.created_at) < (last.retrain_every or 0):
            continue
        with transaction.atomic():
            # Of two answers that settle at once, only the one that takes the schedule launches.
            if standing.filter(pk=last.pk).update(retrain_every=None):
                launch(_repeat_of(last))


def _repeat_of(run: TrainingRun) -> TrainingRun:
    return TrainingRun(
        task=run.task,
        stored_recipe=run.stored_recipe,
        project=run.project,
        dataset=run.dataset,
        start_from=active_version(run.task, run.project) if run.start_from else None,
        retrain_every=run.retrain_every,
        is_automatic=True,
    )
