"""Options that several commands share."""

from argparse import ArgumentParser
from typing import Any

from corpus.models import Project
from corpus.projects import find_project
from ml.cards import PANEL, starter_folder
from ml.progress import OnProgress
from verification.models import Task
from verification.registry.active import ActiveModels
from verification.registry.versions import PANEL_MEMBERS, model_folder


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        help="a version's number, “starter”, “panel” or a folder (default: the active model)",
    )
    parser.add_argument("--project", help="the project whose active model and answers to use")


def chosen_project(options: dict[str, Any]) -> Project | None:
    return find_project(options["project"]) if options["project"] else None


def chosen_models(task: str, options: dict[str, Any], on_progress: OnProgress) -> ActiveModels:
    """The active models, with `--model` in the place of this task's."""
    project = chosen_project(options)
    folders = {task: model_folder(task, options["model"], project)}
    if options["model"] and task in PANEL_MEMBERS and folders[task] != starter_folder(task):
        folders[Task.JUDGE] = starter_folder(Task.JUDGE, PANEL)  # So that this model decides.
    return ActiveModels(project, on_progress, folders)
