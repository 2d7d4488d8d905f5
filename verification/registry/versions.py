"""Which model is in use for a project, and changing that."""

from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotations.items.searches import request_fresh_selection
from annotations.items.suggestions import request_fresh_detection, request_fresh_suggestions
from annotations.models import Item
from corpus.access import projects_managed_by
from corpus.models import Project
from corpus.staleness import check_unchanged
from jobs.errors import UserError
from ml.cards import PANEL
from verification.models import Activation, Comparison, ModelVersion, Task
from verification.registry.model_files import local_folder

# The items that each task's model pre-fills, and whose answers it learns from.
ITEM_KINDS: dict[str, Item.Kind] = {
    Task.SPANS: Item.Kind.SPANS,
    Task.SUPPORT: Item.Kind.RATING,
    Task.CHECKWORTHY: Item.Kind.SPANS,
    Task.SELECTION: Item.Kind.RATING,
    Task.STANCE: Item.Kind.RATING,
    Task.STRENGTH: Item.Kind.RATING,
    Task.JUDGE: Item.Kind.RATING,
}
PANEL_MEMBERS = (Task.SUPPORT, Task.STANCE)


class WorseModelError(UserError):
    """The version did worse than the active one, and the admin has not confirmed."""


def starter(task: str, variant: str = "") -> ModelVersion:
    return ModelVersion.objects.get_or_create(task=task, is_starter=True, variant=variant)[0]


def active_version(task: str, project: Project | None = None) -> ModelVersion:
    """The project's own choice, else the site's default, else the starter."""
    if task == Task.JUDGE:
        return active_judge(project)
    choice = _choice(task, project)
    return choice.version if choice else starter(task)


def active_judge(project: Project | None, activating: ModelVersion | None = None) -> ModelVersion:
    """The judge that is in use or, given a version, that would be once it was activated here.

    A trained verifier or stance model decides through the panel, until a judge is chosen. The
    site's choice of a judge does not displace the models that a project chose for itself.
    """

    def choice(task: str) -> Activation | None:
        if activating and activating.task == task:
            return Activation(project=project, version=activating)
        return _choice(task, project)

    judge = choice(Task.JUDGE)
    if judge and judge.project_id:
        return judge.version
    members = (it for it in map(choice, PANEL_MEMBERS) if it and (it.project_id or not judge))
    if any(not member.version.is_starter for member in members):
        return starter(Task.JUDGE, PANEL)
    return judge.version if judge else starter(Task.JUDGE)


def versions_for(user: User) -> QuerySet[ModelVersion]:
    """A model has learnt from its project's text, so other projects' admins do not get it."""
    if user.is_superuser:
        return ModelVersion.objects.all()
    return ModelVersion.objects.filter(Q(project=None) | Q(project__in=projects_managed_by(user)))


def in_scope(project: Project | None) -> str:
    return f"in {project}" if project else "as the site's default"


def comparison_with_active(version: ModelVersion, project: Project | None) -> Comparison | None:
    baseline = active_version(version.task, project)
    return version.comparisons.filter(baseline=baseline, project=project).order_by("pk").last()


@transaction.atomic
def activate(
    version: ModelVersion,
    project: Project | None,
    user: User | None,
    *,
    confirmed: bool = False,
    replacing: int | str | None = None,
) -> None:
    """Put a version to use in a project or, with none, as the site's default.

    `replacing` is the id of the version that was shown as active. A project that activates the
    version which it only inherits keeps it when the site's default changes.
    """
    active = _locked_active(version.task, project)
    if version == active:
        if project and not can_roll_back(version.task, project):
            _pin(version, project, user)
        return
    _check_is_active(replacing, active)
    comparison = comparison_with_active(version, project)
    if comparison and comparison.is_worse and not confirmed:
        raise WorseModelError(
            f"{version} did worse than the active {comparison.baseline} on {comparison.data}. "
            "Confirm if you want it all the same."
        )
    Activation.objects.create(project=project, version=version, activated_by=user)
    _refresh_suggestions(version.task, project)


@transaction.atomic
def roll_back(
    task: str, project: Project | None, *, undoing: int | str | None = None
) -> ModelVersion:
    """Undo the latest activation, and return the version that is active again.

    `undoing` is the id of the version that was shown as active.
    """
    _check_is_active(undoing, _locked_active(task, project))
    latest = _in_force(task).filter(project=project).order_by("pk").last()
    if latest is None:
        raise UserError("Nothing was activated here, so there is nothing to roll back.")
    latest.rolled_back_at = timezone.now()
    latest.save(update_fields=["rolled_back_at"])
    _refresh_suggestions(task, project)
    return active_version(task, project)


def can_roll_back(task: str, project: Project | None) -> bool:
    return _in_force(task).filter(project=project).exists()


def model_folder(task: str, model: str | None, project: Project | None = None) -> Path:
    """What a command's `--model` means: a version's number or name, "starter", or a folder."""
    if not model:
        return local_folder(active_version(task, project))
    if model.partition("@")[0] in ("starter", f"{task}-starter"):
        return local_folder(starter(task))
    if task == Task.JUDGE and model.partition("@")[0] in (PANEL, f"{task}-{PANEL}"):
        return local_folder(starter(task, PANEL))
    if Path(model).is_dir():
        return Path(model)
    versions = list(ModelVersion.objects.filter(task=task, is_starter=False))
    for version in versions:
        if model in (str(version.pk), str(version)):
            return local_folder(version)
    choices = ", ".join(["starter", *map(str, versions)])
    raise UserError(f"There is no {task} model “{model}”. Give a folder, or one of: {choices}.")


def _pin(version: ModelVersion, project: Project, user: User | None) -> None:
    """Changes no verdict: if a verifier of its own would bring the panel, the judge is kept too."""
    judge = active_judge(project)
    kept = [version] if active_judge(project, version) == judge else [version, judge]
    for each in kept:
        Activation.objects.create(project=project, version=each, activated_by=user)


def _choice(task: str, project: Project | None) -> Activation | None:
    in_force = _in_force(task).filter(Q(project=project) | Q(project=None))
    return in_force.order_by(F("project").asc(nulls_last=True), "-pk").first()


def _locked_active(task: str, project: Project | None) -> ModelVersion:
    # Changes take turns. The starter's row is the one that every task has.
    ModelVersion.objects.select_for_update(no_key=True).get(pk=starter(task).pk)
    return active_version(task, project)


def _check_is_active(seen: int | str | None, active: ModelVersion) -> None:
    check_unchanged(seen, active.pk, f"The active model, now {active},")


def _in_force(task: str) -> QuerySet[Activation]:
    in_force = Activation.objects.filter(version__task=task, rolled_back_at=None)
    return in_force.select_related("version")


def _refresh_suggestions(task: str, project: Project | None) -> None:
    have_their_own = _in_force(task).filter(project__isnull=False).values("project")
    for affected in [project] if project else Project.objects.exclude(pk__in=have_their_own):
        if task == Task.CHECKWORTHY:
            request_fresh_detection(affected)
        else:
            request_fresh_suggestions(affected, ITEM_KINDS[task])
        if task == Task.SELECTION:
            request_fresh_selection(affected)
