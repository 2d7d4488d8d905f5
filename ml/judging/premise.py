"""Choosing the few passages that the large encoder reads with a claim."""

from collections.abc import Sequence

from ml.judging.roles import Role
from ml.stems import stems

MOST_PASSAGES = 5
# Reading time grows with this. The best two passages are read however long they are.
CHARACTERS = 700
FEWEST_PASSAGES = 2
# In points of relevance: what a claim's word is worth when no chosen passage has it yet.
NEW_WORD = 2.0
FINDING = 3.0


def best_passages(
    statement: str, passages: Sequence[str], relevance: Sequence[float], roles: Sequence[Role]
) -> list[int]:
    """The most relevant ones, and those that cover what they leave out, such as who took part.

    What the authors only say is believed is never read: it may be the very thing they refute.
    """
    left = [index for index, role in enumerate(roles) if role != Role.BELIEF]
    uncovered, chosen, room = stems(statement), list[int](), CHARACTERS
    own_words = [stems(text) for text in passages]

    def worth(index: int) -> float:
        new_words = len(uncovered & own_words[index]) if chosen else 0
        return relevance[index] + NEW_WORD * new_words + FINDING * (roles[index] == Role.FINDING)

    while left and len(chosen) < MOST_PASSAGES:
        best = max(left, key=worth)
        chosen.append(best)
        uncovered -= own_words[best]
        room -= len(passages[best])
        is_full = len(chosen) >= FEWEST_PASSAGES
        left = [it for it in left if it != best and not (is_full and len(passages[it]) > room)]
    return chosen
