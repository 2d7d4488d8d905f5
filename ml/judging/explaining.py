"""Why a claim is not `supported`, in the story's words and the paper's. Nothing is generated."""

from dataclasses import replace
from itertools import groupby

from ml.flags.kinds import BLOCKING, EXPLANATIONS, NOT_STATED, PARTLY_READ, SAYS_OTHERWISE
from ml.judging.phrases import WORD, trimmed
from ml.judging.records import CitedClaim, Flag, Judgement
from ml.records import JudgePrediction
from ml.stems import stems
from ml.verdicts import CONTRADICTED, DISPUTED, SUPPORTED, UNCHECKED, UNRELATED


def reason_of(cited: CitedClaim, read: JudgePrediction, reason: str | None) -> tuple[Flag, ...]:
    """From the words that a trained judge pointed at."""
    if read.is_cut:
        return (Flag(PARTLY_READ, "The evidence is too long for this judge to read whole."),)
    if read.fault is None or read.instead is None or read.verdict == SUPPORTED:
        return ()
    said = cited.assertion.quote(read.fault)
    index, start, end = read.instead
    return (_flag(cited, reason, said, cited.passages[index][start:end]),)


def explained(judgement: Judgement, cited: CitedClaim) -> Judgement:
    """With one reason for each difference: a rule's flag is more exact than a judge's own."""
    if judgement.verdict in (SUPPORTED, UNCHECKED):
        return judgement
    exact = [flag for flag in judgement.flags if flag.kind in BLOCKING]
    named = {
        stem for it in exact if it.claim_words != cited.claim for stem in stems(it.claim_words)
    }
    flags = tuple(
        flag
        for flag in judgement.flags
        if flag.kind not in EXPLANATIONS or not stems(flag.claim_words) & named
    )
    if not exact and not any(flag.kind in EXPLANATIONS for flag in flags):
        deciding = "" if judgement.deciding is None else cited.passages[judgement.deciding]
        is_opposed = judgement.reason in (CONTRADICTED, DISPUTED)
        said = cited.claim if is_opposed else _unsaid(cited)
        flags = (*flags, _flag(cited, judgement.reason, said, deciding))
    return replace(judgement, flags=flags)


def _flag(cited: CitedClaim, reason: str | None, said: str, instead: str) -> Flag:
    source = "The evidence" if cited.is_retrieved else "The paper"
    if reason in (CONTRADICTED, DISPUTED):
        return Flag.contrast(SAYS_OTHERWISE, said, f"{source} says", instead)
    if not instead:
        return Flag(NOT_STATED, f"The story says “{said}”. No passage was found on that.", said)
    if reason == UNRELATED and cited.paper.title:
        return Flag.contrast(NOT_STATED, said, "The paper is about", cited.paper.title)
    return Flag.contrast(NOT_STATED, said, f"{source} comes no closer than", instead)


def _unsaid(cited: CitedClaim) -> str:
    """The longest stretch of the claim none of whose words are in the evidence."""
    known = stems(" ".join(cited.passages))
    runs = groupby(WORD.finditer(cited.claim), key=lambda word: bool(stems(word[0]) & known))
    unsaid = [trimmed(list(run)) for is_known, run in runs if not is_known]
    longest = max(unsaid, key=len, default=[])
    return cited.claim[longest[0].start() : longest[-1].end()] if longest else cited.claim
