"""Public data sets: fetching them, reading them, and telling one body of data from another."""

from ml.datasets.catalogue import DATASETS, Dataset, is_present
from ml.datasets.examples import SPLITS, digest, load, single_link
from ml.datasets.fetching import fetch

__all__ = ["DATASETS", "SPLITS", "Dataset", "digest", "fetch", "is_present", "load", "single_link"]
