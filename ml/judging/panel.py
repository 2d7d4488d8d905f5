"""The panel: a judge with no weights of its own, made of the verifier and the stance model."""

from collections.abc import Sequence
from dataclasses import replace

from ml.flags.kinds import PARTLY_READ
from ml.judging.contradiction import Reading
from ml.judging.records import Ask, CitedClaim, Flag, Judgement
from ml.judging.uncited import voted
from ml.records import STANCE, SUPPORT, EvidenceExample, SupportExample
from ml.verdicts import UNCERTAIN

# A claim and a passage that are longer than this together may not fit an encoder's 512 tokens.
READ_WHOLE = 1200


def by_panel(claims: Sequence[CitedClaim], ask: Ask) -> list[Judgement]:
    cited = [claim for claim in claims if not claim.is_retrieved]
    retrieved = [claim for claim in claims if claim.is_retrieved]
    judged = [*_weighed(cited, ask), *voted(retrieved, ask)]
    found = dict(zip([*cited, *retrieved], judged, strict=True))
    return [_unless_cut(found[claim], claim) for claim in claims]


def _weighed(claims: Sequence[CitedClaim], ask: Ask) -> list[Judgement]:
    scored = ask(SUPPORT, [SupportExample(it.claim, it.passages) for it in claims])
    readings = [Reading(own, it.roles) for it, own in zip(claims, scored, strict=True)]
    asked = [
        EvidenceExample(it.as_asserted, tuple(it.passages[index] for index in reading.candidates))
        for it, reading in zip(claims, readings, strict=True)
    ]
    answered = iter(ask(STANCE, [example for example in asked if example.passages]))
    return [
        replace(reading.judge(next(answered).passages), read_by=(SUPPORT, STANCE))
        if example.passages
        else replace(reading.judge(()), read_by=(SUPPORT,))
        for reading, example in zip(readings, asked, strict=True)
    ]


def _unless_cut(judgement: Judgement, cited: CitedClaim) -> Judgement:
    if judgement.deciding is None:
        return judgement
    if len(cited.claim) + len(cited.passages[judgement.deciding]) <= READ_WHOLE:
        return judgement
    detail = "The claim and the passage are too long for this judge to read whole."
    flags = (Flag(PARTLY_READ, detail),)
    return replace(judgement, verdict=UNCERTAIN, reason=None, confidence=0.0, flags=flags)
