"""A trained judge's verdicts, with the scores and stances that pre-fill the queue."""

from collections.abc import Sequence
from dataclasses import replace

from ml.judging.explaining import reason_of
from ml.judging.records import Ask, CitedClaim, Judgement
from ml.judging.uncited import voted
from ml.records import (
    JUDGE,
    NOT_ENOUGH_INFO,
    REFUTES,
    SUPPORT,
    SUPPORTS,
    JudgePrediction,
    SupportExample,
    SupportPrediction,
)
from ml.verdicts import CONTRADICTED, OUTCOMES, SUPPORTED, UNCERTAIN, UNRELATED


def by_reader(claims: Sequence[CitedClaim], ask: Ask) -> list[Judgement]:
    """The reader decides a cited claim. Retrieved passages vote, and the reader has a veto."""
    cited = [claim for claim in claims if not claim.is_retrieved]
    retrieved = [claim for claim in claims if claim.is_retrieved]
    scored = ask(SUPPORT, [SupportExample(it.claim, it.passages) for it in cited])
    first = [*map(_from_scores, scored), *voted(retrieved, ask)]
    found = dict(zip([*cited, *retrieved], first, strict=True))
    readable = [claim for claim, own in found.items() if own.deciding is not None]
    for claim, read in zip(readable, ask(JUDGE, [it.example for it in readable]), strict=True):
        own = (_vetoed if claim.is_retrieved else _decided)(found[claim], read)
        reasons = () if own.verdict == SUPPORTED else reason_of(claim, read, own.reason)
        found[claim] = replace(own, flags=reasons, read_by=(JUDGE, *own.read_by))
    return [found[claim] for claim in claims]


def _from_scores(scored: SupportPrediction) -> Judgement:
    """The verifier's own verdict, which stands only where there is no text to read."""
    stances = (NOT_ENOUGH_INFO,) * len(scored.scores)
    return Judgement(
        scored.scores,
        stances,
        scored.verdict,
        scored.reason,
        scored.deciding,
        scored.confidence,
        read_by=(SUPPORT,),
    )


def _decided(scored: Judgement, read: JudgePrediction) -> Judgement:
    read = _with_subject_settled(scored, read)
    stances = list(scored.stances)
    if read.verdict == SUPPORTED or read.reason == CONTRADICTED:
        stances[read.deciding] = SUPPORTS if read.verdict == SUPPORTED else REFUTES
    return replace(
        scored,
        stances=tuple(stances),
        verdict=read.verdict,
        reason=read.reason,
        deciding=read.deciding,
        confidence=read.confidence,
        # A claim that is only partly said often passes the reader, and seldom the verifier too.
        is_trusted=read.is_trusted and scored.verdict == SUPPORTED,
    )


def _with_subject_settled(scored: Judgement, read: JudgePrediction) -> JudgePrediction:
    """If the reader takes no side, the surer of the two says whether the paper is related."""
    takes_a_side = read.verdict == SUPPORTED or read.reason == CONTRADICTED
    is_agreed = (read.reason == UNRELATED) == (scored.reason == UNRELATED)
    is_surer = max(read.confidence, read.subject_right) >= scored.confidence
    if takes_a_side or is_agreed or read.is_cut or is_surer:
        return read
    verdict, reason = OUTCOMES[UNRELATED if scored.reason == UNRELATED else UNCERTAIN]
    return replace(read, verdict=verdict, reason=reason)


def _vetoed(vote: Judgement, read: JudgePrediction) -> Judgement:
    """Never trusted: the reader's confidence was measured on cited abstracts alone."""
    if vote.verdict != SUPPORTED:
        return vote
    if read.verdict == SUPPORTED:
        return replace(vote, confidence=min(vote.confidence, read.confidence))
    return replace(vote, verdict=UNCERTAIN, confidence=read.confidence)
