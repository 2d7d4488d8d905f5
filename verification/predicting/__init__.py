"""The JSON lines that `factcheck predict` reads and writes."""

from verification.predicting.reading import read_examples
from verification.predicting.writing import predict_rows

__all__ = ["predict_rows", "read_examples"]
