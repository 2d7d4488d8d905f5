import json
import shutil
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from jobs.commands import FactcheckCommand
from jobs.errors import UserError
from ml.datasets import DATASETS
from ml.recipes import RECIPES
from verification.management.options import chosen_project
from verification.models import TrainingRun
from verification.registry.model_files import local_folder
from verification.registry.versions import activate, active_version, in_scope
from verification.training import launching
from verification.training.recipes import customise, parse_settings, recipe_named
from verification.training.running import carry_out


class Command(FactcheckCommand):
    help = "Train a model here, with no server running, and print its card as JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("recipe", nargs="?", help="a recipe, or a task for its CPU preset; omit to list them")
        add("--project", help="train on this project's settled answers")
        add("--dataset", choices=DATASETS, default="", help="train on this public data set")
        add("--encoder", help="a hub name or a local folder")
        add("--epochs", type=int)
        add("--seed", type=int)
        add("--set", action="append", default=[], metavar="NAME=VALUE", help="any other setting")
        add("--from-active", action="store_true", help="start from the active model")
        add("--resume", type=int, metavar="RUN", help="continue a run that was interrupted")
        add("--activate", action="store_true", help="use it afterwards, unless it does worse")
        add("--output", type=Path, help="also copy the model to this folder")

    def handle(self, *, recipe: str | None, resume: int | None, **options: Any) -> None:
        if resume:
            run = launching.interrupted_run(resume)
        elif recipe:
            run = self._new_run(recipe, options)
        else:
            for listed in RECIPES.values():
                self.stdout.write(f"{listed.name:34}{listed.description}")
            return
        self.note(f"{run}. If it is interrupted, continue it with --resume {run.pk}.")
        version = carry_out(run, self.show_progress)
        self.note(run.outcome)
        if options["output"]:
            shutil.copytree(local_folder(version), options["output"], dirs_exist_ok=True)
        self.stdout.write(json.dumps({"version": version.pk, **version.card}, indent=2))
        if options["activate"]:
            activate(version, run.project, user=None)
            self.note(f"{version} is active {in_scope(run.project)}.")

    def _new_run(self, name: str, options: dict[str, Any]) -> TrainingRun:
        changes = {key: options[key] for key in ("encoder", "epochs", "seed")}
        recipe = customise(recipe_named(name), parse_settings(options["set"]), changes)
        project = chosen_project(options)
        run = TrainingRun(
            task=recipe.task,
            stored_recipe=recipe.to_dict(),
            project=project,
            dataset=options["dataset"],
            start_from=active_version(recipe.task, project) if options["from_active"] else None,
        )
        readiness = launching.check(run)
        for note in readiness.notes:
            self.note(note)
        if readiness.problems:
            raise UserError("\n".join(readiness.problems))
        run.save()
        return run
