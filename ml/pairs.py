"""(claim, passage) pairs, as the encoders read them."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, TypeVar

from ml.records import EvidenceExample, SupportExample

Value = TypeVar("Value")
TextPair = tuple[str, str]

# Far beyond any token limit, so this only saves tokenising what would be cut anyway.
MAX_CHARACTERS = 5000
# What most encoders can take. A recipe's lower limit is for the speed of training alone.
MOST_TOKENS = 512


def text_pairs(examples: Iterable[SupportExample | EvidenceExample]) -> list[TextPair]:
    return [(example.claim, passage) for example in examples for passage in example.passages]


def pair_length(pair: Sequence[Any]) -> int:
    return sum(len(side) for side in pair[:2])


def by_example(
    values: Iterable[Value], examples: Iterable[SupportExample | EvidenceExample]
) -> list[list[Value]]:
    """One value for each pair, grouped as the pairs were."""
    remaining = iter(values)
    return [list(islice(remaining, len(example.passages))) for example in examples]


def tokenize(tokenizer: Any, pairs: Sequence[Sequence[Any]], max_tokens: int) -> Any:
    """A padded batch of pairs, or of single texts. A long pair loses the end of its longer side."""
    sides = zip(*(map(clean, pair[:2]) for pair in pairs), strict=True)
    return tokenizer(
        *map(list, sides),
        padding=True,
        truncation=True,
        max_length=max_tokens,
        return_tensors="pt",
    )


def clean(text: str) -> str:
    """Single spaces, composed accents, and no control characters or halves of surrogate pairs."""
    spaced = " ".join(text.split())[:MAX_CHARACTERS]
    visible = (letter for letter in spaced if unicodedata.category(letter)[0] != "C")
    return unicodedata.normalize("NFC", "".join(visible))
