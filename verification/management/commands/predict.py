import sys
from argparse import ArgumentParser
from typing import Any

from corpus.decoding import decode_text
from corpus.files.options import ReadingCommand
from corpus.files.writing import json_lines_chunks
from verification.management.options import add_model_options, chosen_models
from verification.models import Task
from verification.pipeline.predicting import predict_rows, read_examples

CHUNK = 256


class Command(ReadingCommand):
    help = "Read JSON lines from standard input, and write a model's prediction for each."
    stealth_options = ("stdin",)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("task", choices=Task.values)
        add_model_options(parser)

    def handle(self, *, task: str, **options: Any) -> None:
        models = chosen_models(task, options, self.show_progress)
        data = options.get("stdin", sys.stdin.buffer).read()
        if not data.strip():
            return
        # All lines are read first, so that a bad one is reported before any output.
        examples = list(read_examples(task, decode_text(data, "Standard input")))
        for start in range(0, len(examples), CHUNK):
            self.emit(
                json_lines_chunks(predict_rows(task, examples[start : start + CHUNK], models))
            )
