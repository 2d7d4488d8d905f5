from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from jobs.commands import FactcheckCommand
from ml.datasets import DATASETS
from verification.registry.dataset_files import fetch_public_data


class Command(FactcheckCommand):
    help = "Get a public data set, from its pinned address or from a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=DATASETS)
        parser.add_argument("--from", dest="source", type=Path, help="a folder that holds it")

    def handle(self, *, name: str, source: Path | None, **_: Any) -> None:
        folder = fetch_public_data(name, source, self.show_progress)
        dataset = DATASETS[name]
        self.note(f"{dataset.title}, by {dataset.credit}. Licence: {dataset.licence}.")
        self.stdout.write(str(folder))
