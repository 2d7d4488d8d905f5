"""Recognising a checkpoint that was trained on entailment or on FEVER, by its labels."""

import json
from pathlib import Path

from ml.hub import CONFIG

# How each name may begin, for SUPPORTS, REFUTES and NOT_ENOUGH_INFO in turn.
NAMES = (("entail", "support"), ("contradict", "refute"), ("neutral", "not", "nei"))


def stance_columns(folder: Path) -> list[int]:
    """Which of the checkpoint's outputs is each stance. Empty if it has no such outputs."""
    try:
        labels = json.loads((folder / CONFIG).read_bytes())["id2label"]
    except (OSError, ValueError, KeyError):
        return []  # If the file is damaged, loading the encoder will say so.
    matches = [
        [int(column) for column, label in labels.items() if label.lower().startswith(beginnings)]
        for beginnings in NAMES
    ]
    return [found[0] for found in matches] if all(len(found) == 1 for found in matches) else []
