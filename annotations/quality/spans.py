"""Whether two span answers agree. The order in which claims or fragments were made never counts."""

from itertools import product

from annotations.answers.content import MarkedClaim, SpanContent


def agree_exactly(first: SpanContent, second: SpanContent) -> bool:
    """The same claims, each of the same fragments."""
    return first["no_paper"] == second["no_paper"] and _claim_set(first) == _claim_set(second)


def agree_by_overlap(first: SpanContent, second: SpanContent) -> bool:
    """Every claim of each answer shares a character with some claim of the other."""
    return first["no_paper"] == second["no_paper"] and all(
        any(_overlap(claim, other) for other in theirs["claims"])
        for ours, theirs in [(first, second), (second, first)]
        for claim in ours["claims"]
    )


def _claim_set(content: SpanContent) -> set[tuple[int, frozenset[tuple[int, ...]]]]:
    return {
        (claim["sentence"], frozenset(map(tuple, claim["fragments"])))
        for claim in content["claims"]
    }


def _overlap(first: MarkedClaim, second: MarkedClaim) -> bool:
    return first["sentence"] == second["sentence"] and any(
        start < other_end and other_start < end
        for (start, end), (other_start, other_end) in product(
            first["fragments"], second["fragments"]
        )
    )
