"""The JSON shapes that answers, suggestions and resolutions share."""

from typing import NotRequired, TypedDict


class MarkedClaim(TypedDict):
    sentence: int  # The Sentence's id: the citation's own, or a neighbour.
    fragments: list[list[int]]  # Sorted `[start, end]` pairs that do not overlap.


class SpanContent(TypedDict):
    """Claims are sorted, so that equal answers compare equal whatever the order of clicks."""

    claims: list[MarkedClaim]
    no_paper: bool


class Rating(TypedDict):
    score: float  # Whole from a person; a mean or a model's score may be fractional.
    contradicts: bool


class FlagContent(TypedDict):
    kind: str
    detail: str
    claim_words: str
    evidence_words: str


class RatingContent(TypedDict):
    """One rating for each of the item's passages, in their order."""

    ratings: list[Rating]
    # A model has fitted cut-offs, so its suggestion says what its scores amount to.
    verdict: NotRequired[str]
    reason: NotRequired[str]
    deciding: NotRequired[int | None]
    stances: NotRequired[list[str]]
    flags: NotRequired[list[FlagContent]]
    # An uncited claim's term in its article's verdict. Above zero speaks against it.
    contribution: NotRequired[float]
    # A `supported` below the confidence at which its judge is known to be right 95% of the time.
    is_unproven: NotRequired[bool]


Content = SpanContent | RatingContent


def marked_characters(content: SpanContent) -> set[tuple[int, int]]:
    """`(sentence id, offset)` of every character in any claim."""
    return {
        (claim["sentence"], offset)
        for claim in content["claims"]
        for start, end in claim["fragments"]
        for offset in range(start, end)
    }
