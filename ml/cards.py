"""The card in each model's folder: what it is, what it was trained on, and how well it did."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ml.errors import ModelError
from ml.int8.agreement import Agreement
from ml.recipes.recipe import Recipe

FORMAT_VERSION = 1
CARD_FILE = "card.json"
# What a refit of a judge starts from. It has no say in the judge's own predictions.
ANCHOR_FILE = "anchor.safetensors"
# The judge that is made of the verifier and the stance model: its architecture, and its variant.
PANEL = "panel"
STARTERS = Path(__file__).parent / "starters"


@dataclass(frozen=True)
class Card:
    task: str
    recipe: Recipe
    seed: int
    data_digest: str
    # What `ml.evaluation.measure` gives for the saved model on the dev examples.
    dev_metrics: dict[str, Any] = field(default_factory=dict)
    train_size: int = 0
    dev_size: int = 0
    # The data digest of the model that training started from.
    started_from: str | None = None
    # Whether the model may be served with 8-bit weights, by a trial on the dev examples.
    int8: Agreement = field(default_factory=Agreement)
    format_version: int = FORMAT_VERSION
    # The commit of each encoder from the hub, so that a change there changes no prediction.
    revisions: dict[str, str] = field(default_factory=dict, repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "recipe": self.recipe.to_dict()}


def starter_folder(task: str, variant: str = "") -> Path:
    return STARTERS / (f"{task}-{variant}" if variant else task)


def write_card(card: Card, folder: Path) -> None:
    (folder / CARD_FILE).write_text(json.dumps(card.to_dict(), indent=2) + "\n", encoding="utf-8")


def read_card(folder: Path) -> Card:
    try:
        values = json.loads((folder / CARD_FILE).read_text(encoding="utf-8"))
        if values["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"The model in {folder} was made by a newer Factcheck. Upgrade to use it."
            )
        int8 = Agreement(**values.get("int8", {}))
        return Card(**values | {"recipe": Recipe.from_dict(values["recipe"]), "int8": int8})
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(
            f"{folder} is not a model: its {CARD_FILE} is missing or damaged. "
            "Give a folder that training wrote, or restore this one from a backup."
        ) from error
