"""The figures for a judge. The share of false passes never stands without that of true ones."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, Protocol

from ml.records import JudgeExample
from ml.verdicts import CONTRADICTED, OUTCOMES, SUPPORTED, WRONG


class Decision(Protocol):
    @property
    def verdict(self) -> str: ...

    @property
    def reason(self) -> str | None: ...


def outcome_of(decision: Decision) -> str:
    """A key of `OUTCOMES`, or `unchecked`."""
    return decision.reason if decision.reason in OUTCOMES else decision.verdict


def is_right(gold: str, found: str) -> bool:
    """By the verdict. Either reason for `unsupported` will do."""
    if gold == WRONG:
        return found != SUPPORTED
    return found in OUTCOMES and OUTCOMES[found][0] == OUTCOMES[gold][0]


def measure_judge(examples: Sequence[JudgeExample], outcomes: Sequence[str]) -> dict[str, Any]:
    """Over all the examples and, if they come from several data sets, `by_source`."""
    rows = [(it.source, it.outcome, found) for it, found in zip(examples, outcomes, strict=True)]
    figures = _figures([row[1:] for row in rows])
    if len(sources := sorted({row[0] for row in rows})) > 1:
        figures["by_source"] = {
            source: _figures([row[1:] for row in rows if row[0] == source]) for source in sources
        }
    return figures


def _figures(pairs: Sequence[tuple[str, str]]) -> dict[str, Any]:
    def share(found: str, among: Sequence[str]) -> float | None:
        return among.count(found) / len(among) if among else None

    true = [found for gold, found in pairs if gold == SUPPORTED]
    false = [found for gold, found in pairs if gold != SUPPORTED]
    return {
        "examples": len(pairs),
        "accuracy": fmean(is_right(*pair) for pair in pairs) if pairs else 0.0,
        "true_supported": share(SUPPORTED, true),
        "false_supported": share(SUPPORTED, false),
        "true_contradicted": share(CONTRADICTED, true),
        "contradictions_found": share(
            CONTRADICTED, [it for gold, it in pairs if gold == CONTRADICTED]
        ),
    }
