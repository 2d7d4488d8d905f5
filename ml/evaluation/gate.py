"""Whether a new model has earned the active one's place, with no person looking."""

from dataclasses import dataclass
from typing import NamedTuple

from ml.evaluation.comparison import TOLERANCE, Comparison

MIN_ITEMS = 30
MIN_PAPERS = 10
# With fewer, a model that passes everything would look safe.
MIN_FALSE_CLAIMS = 10
# A rise in the share of false passes beyond this is too much to risk, even if it could be chance.
FALSE_PASS_MARGIN = 0.05


@dataclass(frozen=True)
class Measured:
    """The active model is `a` in each, and the new one `b`."""

    own: Comparison
    # The share of final verdicts that are right. None if people have decided no held-out claim.
    verdicts: Comparison | None = None
    # None if they found none of those false.
    false_passes: Comparison | None = None


class Decision(NamedTuple):
    is_better: bool
    reason: str


def decide(measured: Measured, *, gives_verdicts: bool) -> Decision:
    """A model that gives the verdicts must win on those, and any other on its own figure.

    1. It passes no more false claims than it may.
    2. Neither figure is worse beyond chance.
    3. Enough is held out.
    4. It wins, beyond chance.
    """
    own, verdicts, passes = measured.own, measured.verdicts, measured.false_passes
    if passes and _is_unsafe(passes):
        return Decision(False, f"More false claims would come out supported. {_passes(passes)}")
    for figure, words in ((verdicts, _on_verdicts), (own, _on_own)):
        if figure and figure.better == "a" and figure.significant:
            return Decision(False, f"It is worse, beyond chance. {words(figure)}")
    deciding, words = (verdicts, _on_verdicts) if gives_verdicts else (own, _on_own)
    if deciding is None or deciding.examples < MIN_ITEMS or deciding.papers < MIN_PAPERS:
        items, papers = (deciding.examples, deciding.papers) if deciding else (0, 0)
        return Decision(
            False,
            f"Too little is held out to tell. It takes {MIN_ITEMS} items from {MIN_PAPERS} papers "
            f"or articles. Items so far: {items}. Papers or articles: {papers}.",
        )
    if gives_verdicts and (false := passes.examples if passes else 0) < MIN_FALSE_CLAIMS:
        return Decision(
            False,
            f"Too few false claims are held out to tell whether it is safe. It takes "
            f"{MIN_FALSE_CLAIMS}, and so far it is {false}.",
        )
    if deciding.better != "b":
        return Decision(False, f"It is no better. {words(deciding)}")
    if not deciding.significant:
        return Decision(False, f"Its lead could be chance. {words(deciding)}")
    reason = f"It is better, beyond chance. {words(deciding)}"
    return Decision(True, f"{reason} {_passes(passes)}" if passes else reason)


def _is_unsafe(passes: Comparison) -> bool:
    rise = passes.b.value - passes.a.value
    return rise > FALSE_PASS_MARGIN + TOLERANCE or (rise > 0 and passes.significant)


def _on_own(it: Comparison) -> str:
    name = "error" if not it.higher_is_better else "score"
    return (
        f"On {it.examples} items its {name} is {it.b.value:.3f}, and the active model’s "
        f"{it.a.value:.3f} (p = {it.p_value:.3f})."
    )


def _on_verdicts(it: Comparison) -> str:
    old, new = _counts(it)
    return (
        f"It gets {new} of the {it.examples} verdicts right, and the active model {old} "
        f"(p = {it.p_value:.3f})."
    )


def _passes(it: Comparison) -> str:
    old, new = _counts(it)
    return f"It passes {new} of the {it.examples} false claims, and the active model {old}."


def _counts(shares: Comparison) -> tuple[int, int]:
    return round(shares.a.value * shares.examples), round(shares.b.value * shares.examples)
