"""What goes into a model and what comes out. Text is raw, and offsets count code points."""

from dataclasses import dataclass

Span = tuple[int, int]

SPANS = "spans"
SUPPORT = "support"
TASKS = (SPANS, SUPPORT)

LOWEST_SCORE = 1.0
HIGHEST_SCORE = 5.0


@dataclass(frozen=True)
class SpanExample:
    """A sentence, one link in it and, if known, the fragments of the claim that it vouches for."""

    text: str
    link: Span
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class SpanPrediction:
    spans: tuple[Span, ...]
    confidence: float


@dataclass(frozen=True)
class SupportExample:
    """A claim, the sentences of an abstract in order and, if known, a 1-5 score for each."""

    claim: str
    passages: tuple[str, ...]
    scores: tuple[float, ...] = ()
    # Set only where a data set publishes verdicts of its own, apart from the scores.
    verdict: str | None = None


@dataclass(frozen=True)
class SupportPrediction:
    """`deciding` is the index of the passage behind the verdict; None if there was no text."""

    scores: tuple[float, ...]
    verdict: str
    reason: str | None
    deciding: int | None
    confidence: float
    flags: tuple[dict[str, str], ...] = ()


Example = SpanExample | SupportExample
Prediction = SpanPrediction | SupportPrediction
