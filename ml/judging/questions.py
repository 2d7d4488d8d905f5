"""A claim and its evidence, in the form that a trained judge reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ml.flags.figures import PERCENT, RATIO, figures_in
from ml.flags.stated import NAMES_RATIO
from ml.judging.abbreviations import abbreviations_in, spelt_out
from ml.judging.phrases import windows
from ml.judging.records import CitedClaim
from ml.judging.roles import Role
from ml.judging.statistics import in_words
from ml.pairs import clean
from ml.records import Span
from ml.stems import stems

# In characters. Longer text is read in windows, and a claim is as good as its worst one.
CLAIM_WINDOW = 450
PASSAGE_WINDOW = 1100
PASSAGE_OVERLAP = 300


@dataclass(frozen=True)
class Part:
    """A passage, or a window of a long one."""

    index: int
    span: Span
    role: Role
    # With its statistics in words.
    text: str


@dataclass(frozen=True)
class Question:
    """One reading: do these parts bear out this window of the claim's statement?"""

    cited: CitedClaim
    window: Span
    parts: tuple[Part, ...]

    @cached_property
    def statement(self) -> str:
        return self.cited.assertion.statement[slice(*self.window)].strip()

    @cached_property
    def hypothesis(self) -> str:
        before = "" if self.window[0] else clean(self.cited.assertion.before)
        return f"{before if len(before) <= CLAIM_WINDOW else ''} {self.statement}".strip()

    @cached_property
    def abbreviations(self) -> dict[str, str]:
        return dict(self.cited.abbreviations) | abbreviations_in(self.cited.passages)

    @cached_property
    def candidates(self) -> list[str]:
        """Each part as it would read alone."""
        return [spelt_out(part.text, self.abbreviations) for part in self.parts]

    @cached_property
    def share_of_words_found(self) -> float:
        own = stems(self.statement)
        return len(own & stems(" ".join(self.candidates))) / max(len(own), 1)

    def premise(self, chosen: Sequence[int]) -> list[str]:
        """Those parts as they read together, with each abbreviation spelt out once."""
        together = "\n".join(self.parts[index].text for index in chosen)
        return spelt_out(together, self.abbreviations).split("\n")


def questions_for(cited: CitedClaim) -> list[Question]:
    statement = cited.assertion.statement
    has_ratios = any(map(NAMES_RATIO.search, cited.passages))
    with_changes = any(it.kind in (PERCENT, RATIO) for it in figures_in(statement))
    parts = tuple(
        Part(index, span, role, text)
        for index, (passage, role) in enumerate(zip(cited.passages, cited.roles, strict=True))
        for span in windows(passage, PASSAGE_WINDOW, overlap=PASSAGE_OVERLAP)
        if (
            text := clean(
                in_words(passage[slice(*span)], has_ratios=has_ratios, with_changes=with_changes)
            )
        )
    )
    return [Question(cited, window, parts) for window in windows(statement, CLAIM_WINDOW)]
