"""Finding a flag's words again, to mark them in the story and in the evidence."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ml.records import Span


class Piece(NamedTuple):
    text: str
    is_claim: bool
    differs: bool


def evidence_quotes(flag: Mapping[str, Any], passage: str) -> list[str]:
    """Where a flag's evidence is this whole passage, the words of it that its detail picks out."""
    if flag["evidence_words"] != passage:
        return [flag["evidence_words"]]
    return [it for it in re.findall("“(.+?)”", flag["detail"]) if it != flag["claim_words"]]


def places_of(quotes: Iterable[str], text: str, claim: Sequence[Sequence[int]] = ()) -> list[Span]:
    """Where each quote stands as whole words: inside the claim if it does, and else anywhere.

    A quote of the whole text points at nothing in it.
    """
    places = []
    for quote in quotes:
        if quote and quote.strip(" .") != text.strip(" ."):
            found = [it.span() for it in re.finditer(rf"(?<!\w){re.escape(quote)}(?!\w)", text)]
            places += sorted(found, key=lambda span: not covers(claim, span[0]))[:1]
    return places


def pieces(
    text: str, differences: Sequence[Span], claim: Sequence[Sequence[int]] = ()
) -> list[Piece]:
    cuts = {0, len(text), *(edge for span in (*differences, *claim) for edge in span)}
    return [
        Piece(text[start:end], covers(claim, start), covers(differences, start))
        for start, end in pairwise(sorted(cuts))
    ]


def covers(spans: Iterable[Sequence[int]], place: int) -> bool:
    return any(start <= place < end for start, end in spans)
