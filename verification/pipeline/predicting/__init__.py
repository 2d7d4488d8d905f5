"""The JSON lines that `factcheck predict` reads and writes."""

from verification.pipeline.predicting.reading import read_examples
from verification.pipeline.predicting.writing import predict_rows

__all__ = ["predict_rows", "read_examples"]
