"""A second reading, with passages from the paper's body, where its abstract does not decide."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ml.flags.kinds import (
    ANIMAL_STUDY,
    CAUSAL_OVERSTATEMENT,
    EXPLANATIONS,
    NUMBER_MISMATCH,
    OTHERS_WORK,
    POPULATION_MISMATCH,
)
from ml.judging.choosing import abbreviations_of, choose_passages, has_figures
from ml.judging.records import Ask, CitedClaim, Flag, Judgement
from ml.judging.roles import is_others_work
from ml.records import LOWEST_SCORE, NOT_ENOUGH_INFO, SELECTION, SUPPORTS
from ml.stems import stems
from ml.verdicts import CONTRADICTED, SUPPORTED, UNCERTAIN

# These are about the study as a whole, so no passage of its body can lift them.
OF_THE_STUDY = frozenset({ANIMAL_STUDY, CAUSAL_OVERSTATEMENT, POPULATION_MISMATCH})
# An abstract that lacks more of a claim's words than this may contradict it about something else.
MOST_UNSAID = 0.1

Read = Callable[[Sequence[CitedClaim]], list[Judgement]]


def with_body(
    claims: Sequence[CitedClaim], first: Sequence[Judgement], read: Read, ask: Ask
) -> list[Judgement]:
    """`first` are the judgements on the abstracts alone, and `read` is the judge that gave them.

    1. Choose a few passages for each claim that its abstract leaves open.
    2. Judge it again, on the abstract and those that report the paper's own work.
    3. If it still does not pass, see whether the paper only cites it from other work.
    """
    found = dict(zip(claims, first, strict=True))
    undecided = [it for it, own in found.items() if it.body and _is_left_open(it, own)]
    if not undecided:
        return list(first)
    chosen = {
        it: own for it, own in zip(undecided, choose_passages(undecided, ask), strict=True) if own
    }
    own_work = {
        it: [n for n in own if not is_others_work(it.body[n])] for it, own in chosen.items()
    }
    extended = [_extended(it, own) for it, own in own_work.items()]
    second = map(_resting_on_figures, extended, read(extended))
    for claim, judgement in zip(own_work, second, strict=True):
        found[claim] = _placed(claim, found[claim], judgement, own_work[claim], chosen[claim])
    cited = [
        (it, n)
        for it, own in chosen.items()
        for n in own
        if n not in own_work[it] and found[it].verdict != SUPPORTED
    ]
    alone = read([CitedClaim(it.claim, (it.body[n].text,), (), it.sentence) for it, n in cited])
    for (claim, number), judgement in zip(cited, alone, strict=True):
        found[claim] = _with_others_work(claim, found[claim], number, judgement)
    return [found[claim] for claim in claims]


def as_last_read(claim: CitedClaim) -> CitedClaim:
    """With those of its listed passages that report the paper's own work."""
    if not claim.listed:
        return claim
    return _extended(claim, [n for n in range(claim.listed) if not is_others_work(claim.body[n])])


def _is_left_open(claim: CitedClaim, first: Judgement) -> bool:
    kinds = {flag.kind for flag in first.flags}
    if claim.listed:
        return True
    if first.verdict == SUPPORTED or kinds & OF_THE_STUDY:
        return False
    if first.reason != CONTRADICTED or NUMBER_MISMATCH in kinds:
        return True
    said = stems(claim.assertion.statement)
    return len(said - stems(" ".join(claim.passages))) > MOST_UNSAID * len(said)


def _extended(claim: CitedClaim, numbers: Sequence[int]) -> CitedClaim:
    added = [claim.body[number] for number in numbers]
    sections = claim.sections or ("",) * len(claim.passages)
    return replace(
        claim,
        passages=(*claim.passages, *(it.text for it in added)),
        sections=(*sections, *(it.section for it in added)),
        from_body=len(added),
        abbreviations=abbreviations_of(claim) if added else (),
        body=(),
    )


def _resting_on_figures(claim: CitedClaim, found: Judgement) -> Judgement:
    """A table's caption may be most like the claim, but its row is what bears the figures out."""
    if found.verdict != SUPPORTED or found.deciding is None:
        return found
    holding = [at for at, text in enumerate(claim.passages) if has_figures(claim, text)]
    if not holding or found.deciding in holding:
        return found
    deciding, stances = max(holding, key=lambda at: found.scores[at]), list(found.stances)
    stances[found.deciding], stances[deciding] = NOT_ENOUGH_INFO, SUPPORTS
    return replace(found, deciding=deciding, stances=tuple(stances))


def _placed(
    claim: CitedClaim, first: Judgement, second: Judgement, read: list[int], chosen: list[int]
) -> Judgement:
    """The second judgement, with an entry for each passage of the abstract and each chosen one."""
    count = len(claim.passages)
    places = [*range(count), *(count + chosen.index(number) for number in read)]
    scores = dict(zip(places, second.scores, strict=True))
    stances = dict(zip(places, second.stances, strict=True))
    judgement = first if any(flag.kind in OF_THE_STUDY for flag in first.flags) else second
    every = range(count + len(chosen))
    return replace(
        judgement,
        scores=tuple(scores.get(place, LOWEST_SCORE) for place in every),
        stances=tuple(stances.get(place, NOT_ENOUGH_INFO) for place in every),
        deciding=None if judgement.deciding is None else places[judgement.deciding],
        read_by=(*second.read_by, SELECTION),
        from_body=tuple(chosen),
        # The right to skip review was earned on abstracts.
        is_trusted=False,
    )


def _with_others_work(
    claim: CitedClaim, judgement: Judgement, number: int, alone: Judgement
) -> Judgement:
    place = len(claim.passages) + judgement.from_body.index(number)
    scores = (*judgement.scores[:place], *alone.scores, *judgement.scores[place + 1 :])
    if alone.verdict != SUPPORTED or any(it.kind == OTHERS_WORK for it in judgement.flags):
        return replace(judgement, scores=scores)
    passage = claim.body[number]
    where = f" in “{passage.section}”" if passage.section else ""
    detail = f"The paper mentions this{where} as known from other work. It is not its own finding."
    flag = Flag(OTHERS_WORK, detail, claim.claim, passage.text)
    if judgement.reason == CONTRADICTED:
        return replace(judgement, scores=scores, flags=(*judgement.flags, flag))
    answered = {*EXPLANATIONS, NUMBER_MISMATCH}
    return replace(
        judgement,
        scores=scores,
        verdict=UNCERTAIN,
        reason=None,
        deciding=place,
        flags=(flag, *(it for it in judgement.flags if it.kind not in answered)),
    )
