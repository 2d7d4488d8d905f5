"""Compare the 8-bit export with ONNX Runtime's stock dynamic quantisation, on dev data."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any
from unittest.mock import patch

from onnxruntime.quantization import quantize_dynamic

from benchmarks.shelf import EXPORTS, Shelf, print_table
from ml.cards import starter_folder
from ml.int8 import export
from ml.int8.agreement import Agreement
from ml.loading import load_model
from ml.records import SPANS, SUPPORT

# How many of Beyond Belief's first dev examples each starter reads.
SAMPLES = {SPANS: 200, SUPPORT: 41}


@contextmanager
def stock_quantisation() -> Iterator[None]:
    """The same graph, traced in full precision and then quantised by channel."""
    trace = export._trace

    def trace_and_quantise(encoder: Any, sample: Any, file: Path) -> None:
        trace(encoder, sample, file)
        quantize_dynamic(file, file, per_channel=True, op_types_to_quantize=["MatMul"])

    stock = {"_quantise": lambda *_: None, "_trace": trace_and_quantise}
    with patch.multiple(export, **stock, MAX_RELATIVE_ERROR=float("inf")):
        yield


def compare(task: str, shelf: Shelf) -> Iterator[list[object]]:
    examples = shelf.examples("beyond_belief", task, "dev")[: SAMPLES[task]]
    full = shelf.predictor(starter_folder(task), int8=False)(examples)
    for name, exports in (("This project's", EXPORTS), ("Stock", shelf.work / "stock")):
        with nullcontext() if exports == EXPORTS else stock_quantisation():
            model = load_model(starter_folder(task), device="cpu", exports=exports)
        if not model.is_int8:
            raise SystemExit(f"{name} export of {task} failed.")
        start = time.process_time()
        found = model.predict(examples)
        taken = time.process_time() - start
        agreement = Agreement.between(full, found)
        drift = sum(abs(a.confidence - b.confidence) for a, b in zip(full, found, strict=True))
        changed = f"{agreement.changed} of {agreement.verdicts}"
        yield [f"`{task}`", name, changed, drift / len(found), f"{taken:.0f}"]


if __name__ == "__main__":
    shelf = Shelf.from_command_line(__doc__)
    print_table(
        ["Starter", "Export", "Verdicts changed", "Mean change in confidence", "CPU seconds"],
        (row for task in SAMPLES for row in compare(task, shelf)),
    )
