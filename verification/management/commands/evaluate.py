import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from jobs.commands import FactcheckCommand
from jobs.errors import UserError
from ml.datasets import DATASETS, SPLITS
from ml.evaluation import measure, read_score_file
from ml.evaluation.product import evaluate_product
from verification.management.options import add_model_options, chosen_models, chosen_project
from verification.models import Task
from verification.training.data import evaluation_examples


class Command(FactcheckCommand):
    help = "Measure a model on a public data set, or on a project's held-out answers. Prints JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("task", choices=Task.values)
        add_model_options(parser)
        parser.add_argument("--dataset", choices=DATASETS, help="default: the project's answers")
        parser.add_argument("--split", choices=SPLITS, default="test", help="default: %(default)s")
        parser.add_argument(
            "--scores", type=Path, help="measure this file of scores, one a pair, not a model"
        )

    def handle(self, *, task: str, scores: Path | None, **options: Any) -> None:
        if scores and task != Task.SUPPORT:
            raise UserError("--scores is for the support task.")
        examples: list[Any] = evaluation_examples(
            task, chosen_project(options), options["dataset"], options["split"]
        )
        models = chosen_models(task, options, self.show_progress)
        if scores:
            figures = measure(task, examples, read_score_file(scores, examples))
        elif task == Task.SUPPORT:
            figures = evaluate_product(examples, models.panel(), models.judge)
        elif task == Task.JUDGE:
            figures = measure(task, examples, models.judge_examples(examples))
        else:
            figures = measure(task, examples, models.predict(task, examples))
        self.stdout.write(json.dumps(figures, indent=2))
