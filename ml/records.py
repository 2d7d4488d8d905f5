"""What goes into a model and what comes out. Text is raw, and offsets count code points."""

from dataclasses import dataclass, field

Span = tuple[int, int]

SPANS = "spans"
SUPPORT = "support"
CHECKWORTHY = "checkworthy"
SELECTION = "selection"
STANCE = "stance"
STRENGTH = "strength"
JUDGE = "judge"
TASKS = (SPANS, SUPPORT, CHECKWORTHY, SELECTION, STANCE, STRENGTH, JUDGE)

NO, YES = "NO", "YES"
SUPPORTS, REFUTES, NOT_ENOUGH_INFO = "SUPPORTS", "REFUTES", "NOT_ENOUGH_INFO"
NO_RELATION, CORRELATIONAL = "NO_RELATION", "CORRELATIONAL"
CONDITIONAL, CAUSAL = "CONDITIONAL_CAUSAL", "CAUSAL"
# The labels of each task that classifies. Strengths are in rising order.
LABELS = {
    CHECKWORTHY: (NO, YES),
    SELECTION: (NO, YES),
    STANCE: (SUPPORTS, REFUTES, NOT_ENOUGH_INFO),
    STRENGTH: (NO_RELATION, CORRELATIONAL, CONDITIONAL, CAUSAL),
}
# Wang, Chillrud and McKeown (2021) keep the sentences that score above this.
CHECKWORTHY_THRESHOLD = 0.9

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
    # The model's own cut-off.
    supported_above: float = 4.0


@dataclass(frozen=True)
class SentenceExample:
    """A sentence and, if known, whether it is check-worthy, or how strong a claim it makes."""

    text: str
    label: str | None = None


@dataclass(frozen=True)
class LabelPrediction:
    """The label need not be the one with the highest chance, since its cut-offs are fitted."""

    label: str
    chances: dict[str, float]

    @property
    def confidence(self) -> float:
        return self.chances[self.label]


@dataclass(frozen=True)
class EvidenceExample:
    """A claim, some passages and, if known, whether each bears on it, or the stance of each."""

    claim: str
    passages: tuple[str, ...]
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class EvidencePrediction:
    passages: tuple[LabelPrediction, ...]
    # The share of each label in the model's training data.
    priors: dict[str, float]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(passage.label for passage in self.passages)


@dataclass(frozen=True)
class JudgeExample:
    """A claim with its evidence and, if known, what a judge should say of it."""

    claim: str
    passages: tuple[str, ...]
    # The abstract's own heading over each passage, the news sentence, and the one before it.
    sections: tuple[str, ...] = ()
    sentence: str = ""
    before: str = ""
    is_retrieved: bool = False
    # One of `ml.verdicts.OUTCOMES`, or `WRONG` where it is only known that it must not pass.
    outcome: str = ""
    wrong_words: str = ""
    # The body of data that it comes from. Each has the same say in training.
    source: str = ""
    # How many of the last passages are from the paper's body, and the abbreviations defined there.
    from_body: int = 0
    abbreviations: tuple[tuple[str, str], ...] = ()


# The fields of a `JudgeExample` that a judge reads. The rest are its labels.
JUDGE_READS = (
    *("claim", "passages", "sections", "sentence", "before"),
    *("is_retrieved", "from_body", "abbreviations"),
)


@dataclass(frozen=True)
class JudgePrediction:
    """What a trained judge made of a claim, before flags. It holds places, and no text."""

    verdict: str
    reason: str | None
    confidence: float
    deciding: int
    # The words most likely to be wrong, in the claim's `Assertion.statement`.
    fault: Span | None = None
    # What stands in their place: a passage's index, and the start and end in it.
    instead: tuple[int, int, int] | None = None
    # Some of the evidence did not fit the encoder.
    is_cut: bool = False
    # Whether a `supported` this sure was right often enough, on claims that it had not seen.
    is_trusted: bool = False
    # How often it told an unrelated paper as a project's people did. 0 unless it was refitted.
    subject_right: float = 0.0


@dataclass(frozen=True)
class WindowReading:
    """All that a judge needs of its encoders for one window of a claim, whatever its heads are."""

    deciding: int
    # What the heads weigh. Empty if the large encoder was spared.
    row: tuple[float, ...] = ()
    # The mean of the claim's hidden values, packed by `ml.judging.heads.pack`.
    gist: str = field(default="", repr=False)
    fault: Span | None = None
    instead: tuple[int, int, int] | None = None
    is_cut: bool = False
    # The evidence holds nothing but what its authors say is believed.
    is_hearsay: bool = False


@dataclass(frozen=True)
class JudgeReading:
    windows: tuple[WindowReading, ...]


@dataclass(frozen=True)
class ParaphrasedPair:
    """An unlabelled claim and passage, and the same two after back-translation."""

    original: tuple[str, str]
    paraphrase: tuple[str, str]


Example = SpanExample | SupportExample | SentenceExample | EvidenceExample | JudgeExample
Prediction = (
    SpanPrediction | SupportPrediction | LabelPrediction | EvidencePrediction | JudgePrediction
)


def text_of(example: Example) -> str:
    """The sentence or the claim that an example is about."""
    return example.text if isinstance(example, SpanExample | SentenceExample) else example.claim


def wording(text: str) -> str:
    """What two copies of one sentence share, however each was tokenised or capitalised."""
    return "".join(filter(str.isalnum, text.casefold()))
