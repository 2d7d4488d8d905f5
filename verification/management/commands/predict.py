import sys
from argparse import ArgumentParser
from typing import Any

from corpus.decoding import decode_text
from corpus.files.writing import json_lines_chunks
from jobs.commands import FactcheckCommand
from verification import inference
from verification.management.options import add_model_options, chosen_folder
from verification.models import Task
from verification.predicting import as_record, read_examples

CHUNK = 256


class Command(FactcheckCommand):
    help = "Read JSON lines from standard input, and write a model's prediction for each."
    stealth_options = ("stdin",)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("task", choices=Task.values)
        add_model_options(parser)

    def handle(self, *, task: str, **options: Any) -> None:
        folder = chosen_folder(task, options)
        data = options.get("stdin", sys.stdin.buffer).read()
        if not data.strip():
            return
        # All lines are read first, so that a bad one is reported before any output.
        examples = list(read_examples(task, decode_text(data, "Standard input")))
        model = inference.load(task, folder, self.show_progress)
        for start in range(0, len(examples), CHUNK):
            predictions = model.predict(examples[start : start + CHUNK])
            self.emit(json_lines_chunks(map(as_record, predictions)))
