from verification.models.checks import WaitingCheck
from verification.models.datasets import StoredDataset
from verification.models.runs import Placement, TrainingRun
from verification.models.unlabelled import UnlabelledSet
from verification.models.versions import Activation, Comparison, ModelVersion, Task

__all__ = [
    "Activation",
    "Comparison",
    "ModelVersion",
    "Placement",
    "StoredDataset",
    "Task",
    "TrainingRun",
    "UnlabelledSet",
    "WaitingCheck",
]
