from argparse import ArgumentParser
from typing import Any

from corpus.evidence import outside_services
from corpus.files.problems import counted
from corpus.projects import find_project
from corpus.text import storable
from jobs.commands import FactcheckCommand
from jobs.errors import UserError
from verification.training.unlabelled import contents, launching
from verification.training.unlabelled.building import Build


class Command(FactcheckCommand):
    help = "Build a project's unlabelled set for UDA, or go on with it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument(
            "--keywords",
            type=storable,
            metavar="WORDS",
            help="separated by commas, or '' for every article; default: the last ones used",
        )
        parser.add_argument("--offline", action="store_true", help="search only the library")

    def handle(self, *args: Any, **given: Any) -> None:
        project = find_project(given["project"])
        unlabelled = launching.prepare(project, given["keywords"])
        if services := outside_services(project, offline=given["offline"]):
            self.note(f"Claims are sent to {', '.join(services)}.")
        failures = Build(unlabelled, self.show_progress, given["offline"]).run()
        for step in contents.steps(project):
            kept = counted(step.kept, step.unit)
            self.stdout.write(f"{step.name}: {step.done:,} of {step.total:,}, giving {kept}")
        if failures:
            raise UserError(
                "\n".join(["Some searches failed. Run this again for them.", *failures])
            )
