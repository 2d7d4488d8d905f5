"""Real models of a few thousand weights, which train in a second and need no download."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.faults.texts import ANCHOR, Finding
from ml import records
from ml.cards import Card
from ml.recipes import RECIPES
from ml.tiny_encoders import write_tiny_encoder
from ml.training import train

FINDINGS = [Finding(number) for number in range(7, 50_000, 997)]
RECIPE_NAMES = ("spans-cpu-baseline", "support-cpu", "stance-cpu", "strength-cpu")


def write_encoder(folder: Path) -> None:
    texts = (part for each in FINDINGS for part in (each.sentence, *each.abstract))
    write_tiny_encoder(folder, "bert", texts)


def train_models(encoder: Path, work: Path, exports: Path) -> Iterator[tuple[Path, Card]]:
    """One for each task that has a say in the verdict on a cited claim."""
    for name in RECIPE_NAMES:
        recipe = replace(
            RECIPES[name], encoder=str(encoder), adapter_rank=0, epochs=8, learning_rate=0.02
        )
        examples = [_example(recipe.task, each) for each in FINDINGS]
        folders: dict[str, Any] = {"data_dir": work, "checkpoints": work, "exports": exports}
        yield work / name, train(recipe, examples[8:], examples[:8], work / name, **folders)


def _example(task: str, finding: Finding) -> records.Example:
    match task:
        case records.SPANS:
            start = finding.sentence.index(finding.claim)
            span = (start, start + len(finding.claim))
            return records.SpanExample(finding.sentence, (0, len(ANCHOR)), (span,))
        case records.SUPPORT:
            return records.SupportExample(finding.claim, finding.abstract, (1.0, 5.0))
        case records.STANCE:
            stances = (records.NOT_ENOUGH_INFO, records.SUPPORTS)
            return records.EvidenceExample(finding.claim, finding.abstract, stances)
        case _:
            return records.SentenceExample(finding.claim, records.CONDITIONAL)
