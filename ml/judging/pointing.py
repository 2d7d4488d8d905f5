"""The words behind a verdict: the deciding passage, the fault, and what stands instead."""

import re

import torch
from torch import Tensor

from ml.judging.encoding import Read
from ml.judging.phrases import clause_around
from ml.judging.questions import Question
from ml.lexicon import NEGATION
from ml.records import Span
from ml.stems import stems

# A neighbour is part of the fault if it is at least this suspect, beside the worst word.
NEARLY_AS_SUSPECT = 0.5
MOST_WORDS = 6
# Unlike "all" or "may", these are never the fault itself.
JOINING = ("and", "the", "a", "an", "of", "to", "that", "with")
# The weight of a word that is not suspect at all, and the head start of the deciding passage.
ANY_WORD = 0.1
IN_DECIDING = 0.15


def deciding_part(question: Question, chosen: list[int], read: Read, suspicion: Tensor) -> int:
    """Among those that report something, the one whose words are most like the claim's.

    The suspect words count the most, since it is on them that the verdict turns. A denial
    does not: it is like any other “not”, and the passage that answers it has none.
    """
    is_denial = _denies(question, read, fault(question, read, suspicion))
    weights = suspicion.relu() * (not is_denial) + ANY_WORD
    parts = torch.tensor([part for part, _ in read.evidence])
    able = [it for it in chosen if question.parts[it].role.has_a_say] or chosen
    return max(able, key=lambda it: float((read.likeness * (parts == it)).amax(1) @ weights))


def fault(question: Question, read: Read, suspicion: Tensor) -> range:
    """The most suspect word, with its suspect neighbours."""
    statement = question.cited.assertion.statement
    worst = first = last = int(suspicion.argmax())
    suspect = (suspicion >= NEARLY_AS_SUSPECT * suspicion[worst]).tolist()
    while last - first + 1 < MOST_WORDS:
        beside = [it for it in (first - 1, last + 1) if 0 <= it < len(suspect) and suspect[it]]
        if not beside:
            break
        added = max(beside, key=lambda it: float(suspicion[it]))
        first, last = min(first, added), max(last, added)
    words = [statement[start:end] for start, end in read.words]
    telling = [
        it for it in range(first, last + 1) if stems(words[it]) or NEGATION.search(words[it])
    ]
    if words[worst].lower() not in JOINING:
        telling.append(worst)
    first, last = min(telling, default=worst), max(telling, default=worst)
    if any(stems(word) and len(word) > 1 for word in words[first : last + 1]):
        return range(first, last + 1)
    # "No" means little without the word after it, and "D" without the "vitamin" before it.
    if words[first].isalpha() and len(words[first]) == 1:
        return range(max(first - 1, 0), last + 1)
    after = (it for it in range(last + 1, len(words)) if stems(words[it]))
    return range(first, next(after, last) + 1)


def counterpart(
    question: Question, read: Read, words: range, deciding: int
) -> tuple[int, int, int]:
    """The clause around the word that the paper has where the claim has these."""
    own = stems(question.cited.assertion.statement)
    if _denies(question, read, words):  # The paper may well use the same words, without the "not".
        is_able = [part == deciding for part, _ in read.evidence]
    else:
        is_able = [
            (part == deciding or question.parts[part].role.has_a_say)
            and bool(stems(word) - own or NEGATION.search(word))
            for part, word in read.evidence
        ]
    is_deciding = torch.tensor([part == deciding for part, _ in read.evidence])
    likeness = read.likeness[words].mean(0) + 2 * torch.tensor(is_able) + IN_DECIDING * is_deciding
    number, word = read.evidence[int(likeness.argmax())]
    part = question.parts[number]
    passage = question.cited.passages[part.index]
    # The encoder read a reworded copy, so the word may not be in the passage itself.
    place = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)").search(passage, *part.span)
    span: Span = clause_around(passage, place.start()) if place else part.span
    return part.index, *span


def _denies(question: Question, read: Read, words: range) -> bool:
    start, end = read.words[words[0]][0], read.words[words[-1]][1]
    return bool(NEGATION.search(question.cited.assertion.statement[start:end]))
