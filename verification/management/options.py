"""Options that several commands share."""

from argparse import ArgumentParser
from typing import Any

from corpus.models import Project
from corpus.projects import find_project
from ml.progress import OnProgress
from verification.registry.active import ActiveModels
from verification.registry.versions import model_folder


def add_model_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model", help="a version's number, “starter”, or a folder (default: the active model)"
    )
    parser.add_argument("--project", help="the project whose active model and answers to use")


def chosen_project(options: dict[str, Any]) -> Project | None:
    return find_project(options["project"]) if options["project"] else None


def chosen_models(task: str, options: dict[str, Any], on_progress: OnProgress) -> ActiveModels:
    """The active models, with `--model` in the place of this task's."""
    project = chosen_project(options)
    return ActiveModels(project, on_progress, {task: model_folder(task, options["model"], project)})
