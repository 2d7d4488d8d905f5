from dataclasses import dataclass


@dataclass(frozen=True)
class PaperFacts:
    """What the paper's record says, where it is known."""

    title: str = ""
    journal: str = ""
    doi: str = ""
    # "retracted", "concern", "corrected", or empty.
    notice: str = ""
    is_preprint: bool = False
    publication_types: tuple[str, ...] = ()
    species: tuple[str, ...] = ()


@dataclass(frozen=True)
class CitedClaim:
    claim: str
    passages: tuple[str, ...]
    # The abstract's own heading over each passage, if it has headings.
    sections: tuple[str, ...] = ()
    # The news sentence that the claim is part of.
    sentence: str = ""
    paper: PaperFacts = PaperFacts()


@dataclass(frozen=True)
class Flag:
    """A warning beside a verdict, with the words on each side that raised it."""

    kind: str
    detail: str
    claim_words: str = ""
    evidence_words: str = ""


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
