from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from ml.judging.assertion import Assertion, assertion_of
from ml.judging.roles import Role, role_in_body, roles_of
from ml.papers import BodyText, PaperFacts
from ml.records import JUDGE_READS, JudgeExample
from ml.stems import stems

# The predictions of the model that is in use for a task, for some examples.
Ask = Callable[[str, Sequence[Any]], Sequence[Any]]


@dataclass(frozen=True)
class CitedClaim:
    claim: str
    passages: tuple[str, ...]
    # The abstract's own heading over each passage, if it has headings.
    sections: tuple[str, ...] = ()
    # The news sentence that the claim is part of.
    sentence: str = ""
    paper: PaperFacts = field(default_factory=PaperFacts)
    # The news sentence before that one.
    before: str = ""
    # The passages were retrieved from many sources, and are not one cited paper's.
    is_retrieved: bool = False
    # The rest of the paper. Its first `listed` passages are in the claim's evidence already.
    body: tuple[BodyText, ...] = field(default=(), hash=False, repr=False)
    listed: int = 0
    # The abbreviations of the whole paper, where `body` holds only the listed passages.
    defined: tuple[tuple[str, str], ...] = ()
    # In a second reading: how many of the last `passages` are from the body, and what it defines.
    from_body: int = 0
    abbreviations: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, it: JudgeExample) -> Self:
        return cls(**{name: getattr(it, name) for name in JUDGE_READS})

    @property
    def example(self) -> JudgeExample:
        return JudgeExample(**{name: getattr(self, name) for name in JUDGE_READS})

    @property
    def as_asserted(self) -> str:
        """For a model trained on bare claims: the claim, unless its sentence qualifies it."""
        it = self.assertion
        return it.statement if it.lead or it.tail or it.studied else self.claim

    @cached_property
    def assertion(self) -> Assertion:
        return assertion_of(self.claim, self.sentence, self.before)

    @cached_property
    def roles(self) -> list[Role]:
        if self.is_retrieved:
            return [Role.FINDING] * len(self.passages)
        end = len(self.passages) - self.from_body
        in_body = [role_in_body(text) for text in self.passages[end:]]
        return roles_of(self.passages[:end], self.sections[:end]) + in_body

    def nearest(self, among: Iterable[str] | None = None) -> str:
        """The passage that shares the most words with the claim."""
        own = stems(self.assertion.statement)
        texts = self.passages if among is None else among
        return max(texts, key=lambda text: len(own & stems(text)), default="")


@dataclass(frozen=True)
class Flag:
    """A warning beside a verdict, with the words on each side that raised it."""

    kind: str
    detail: str
    claim_words: str = ""
    evidence_words: str = ""

    @classmethod
    def contrast(cls, kind: str, claim_words: str, paper_has: str, evidence_words: str) -> Self:
        """`paper_has` leads up to the paper's words, as "The study was of" does."""
        detail = f"The story says “{claim_words}”. {paper_has} “{evidence_words.rstrip('.')}”."
        return cls(kind, detail, claim_words, evidence_words)


@dataclass(frozen=True)
class Judgement:
    """`scores` and `stances` have one entry for each passage. `deciding` is the index of one."""

    scores: tuple[float, ...]
    stances: tuple[str, ...]
    verdict: str
    reason: str | None
    deciding: int | None
    # The chance that people would give the same verdict.
    confidence: float
    flags: tuple[Flag, ...] = ()
    # For a claim that cites nothing: its term in the article's sum. Above zero speaks against it.
    contribution: float | None = None
    # The tasks whose models read this claim.
    read_by: tuple[str, ...] = ()
    # A `supported` this sure has been right often enough to skip review.
    is_trusted: bool = False
    # Places in the claim's `body`. These passages follow the abstract's in `scores` and `stances`.
    from_body: tuple[int, ...] = ()
