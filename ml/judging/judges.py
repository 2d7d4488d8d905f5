"""Claims with their evidence in, judgements out. Every verdict by a model comes through here."""

from collections.abc import Callable, Sequence

from ml.flags.raising import flag_all
from ml.judging.body import with_body
from ml.judging.explaining import explained
from ml.judging.language import is_foreign
from ml.judging.panel import by_panel
from ml.judging.records import Ask, CitedClaim, Judgement
from ml.judging.trained import by_reader
from ml.records import LOWEST_SCORE, NOT_ENOUGH_INFO
from ml.verdicts import LANGUAGE, UNCHECKED

Judge = Callable[[Sequence[CitedClaim], Ask], list[Judgement]]
# By the architecture in a judge's card.
JUDGES: dict[str, Judge] = {"reader": by_reader, "panel": by_panel}


def judge_claims(claims: Sequence[CitedClaim], architecture: str, ask: Ask) -> list[Judgement]:
    """1. Set aside what is not in English, which the models would misread with confidence.
    2. Let the judge decide.
    3. Add the flags, some of which hold back `supported`.
    4. Give a reason to any other verdict that has none yet.
    5. Where an abstract leaves the claim open, do all that again with passages from the body.
    """

    def read(asked: Sequence[CitedClaim]) -> list[Judgement]:
        flagged = flag_all(asked, JUDGES[architecture](asked, ask), ask)
        return list(map(explained, flagged, asked))

    readable = [claim for claim in claims if not is_foreign(claim)]
    found = dict(zip(readable, with_body(readable, read(readable), read, ask), strict=True))
    return [found.get(claim) or _unread(claim) for claim in claims]


def _unread(claim: CitedClaim) -> Judgement:
    count = len(claim.passages) + claim.listed
    scores, stances = (LOWEST_SCORE,) * count, (NOT_ENOUGH_INFO,) * count
    listed = tuple(range(claim.listed))
    return Judgement(scores, stances, UNCHECKED, LANGUAGE, None, 0.0, from_body=listed)
