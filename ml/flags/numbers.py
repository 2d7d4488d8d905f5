"""A figure in the claim that the abstract does not give."""

import re
from collections.abc import Iterator, Sequence

from ml.flags import stated
from ml.flags.figures import COUNT, PERCENT, PLAIN, RATIO, Figure, figures_in
from ml.flags.kinds import NUMBER_MISMATCH
from ml.judging.records import CitedClaim, Flag
from ml.lexicon import NEGATION
from ml.stems import stems

# How far below and above a figure the truth may lie, for each way of hedging it.
HEDGES = {
    r"about|around|roughly|approximately|some|estimated|up to|as \w+ as|~|circa": (0.88, 1.12),
    r"nearly|almost|close to|just under|approaching": (0.85, 1.02),
    r"more than|over|at least|above|upwards of|greater than|exceed\w*|>|≥": (1, 1.6),
    r"less than|fewer than|under|below|at most|within|<|≤": (0.5, 1),
}
# The most that a round number may differ from what it rounds: "30 million" is not 26 million.
ROUNDING = 0.13
NAME_BEFORE = re.compile(
    r"""(?:[^\W\d]-|[\[#/:]|\w\ -\ |\b(?:types?|stages?|phases?|grades?|class|levels?|groups?|omega
    |covid|factor|protein|receptor|kinase|chromosome|trisomy|vitamin|figure|table|version|number
    |no\.|day|week|top|january|february|march|april|june|july|august|september|october|november
    |december|(?-i:May))\ )$""",
    re.IGNORECASE | re.VERBOSE,
)
PART_OF_NAME = re.compile(r"(?:[^\W\d]-|\b(?:type|stage|phase|grade|class) )$", re.IGNORECASE)
PROPER_NAME_BEFORE = re.compile(r"(?:\w [A-Z]\w*|\b[A-Z]{2,}) $")
NAME_AFTER = re.compile(r"[\w\]:]|-[A-Z]|,\d-| (?:[ap]\.?m\b|o'clock)")
COUNTS_SOMETHING = re.compile(
    r"(?:[ -][\w-]+){0,2}?[ -](?:\w{2,}[^\Wsui]s|people|(?:wo)?men|children|mice)\b", re.IGNORECASE
)
QUANTITY_BEFORE = re.compile(r"(?:\b(?:age[ds]?|of|to|by|than|over|under|is|was) |[$£€])$", re.I)
CHANGE = re.compile(
    r"\b(?:(?:in|de)creas|reduc|rais|ris[eik]|rose|lower|high|great|cut|drop|f[ae]ll|declin|boost"
    r"|improv|more(?! than)|less(?! than)|fewer|likel|halv|slash|odds|chance|gr[eo]w|jump"
    r"|los[est]|gain|longer|short|fast|slow|extend|shr[aiu]nk|effective|by\b|as \w+ as|points?\b)",
    re.IGNORECASE,
)


def number_mismatch(cited: CitedClaim, evidence: str = "the abstract") -> Flag | None:
    """Also in what the sentence says around the claim, such as the study's size."""
    evidence = "the abstract or the closest passages of the body" if cited.from_body else evidence
    found = (_mismatch(piece, cited, evidence) for piece in cited.assertion.pieces)
    return next(filter(None, found), None) if cited.passages else None


def claimed_figures(claim: str) -> list[Figure]:
    return [figure for figure in figures_in(claim) if _is_claimed(figure, claim)]


def _mismatch(piece: str, cited: CitedClaim, evidence: str) -> Flag | None:
    claim = piece.translate(PLAIN)
    claimed = claimed_figures(claim)
    if not claimed:
        return None
    passages = [(text, stated.stated_in(text)) for text in (*cited.passages, cited.paper.title)]
    given = list(_given(passages, claim))
    missing = [it for it in claimed if not any(agree(it, claim, other) for other in given)]
    # Either reading of "12 of 48" will do: as a share, or as two counts.
    missing = [
        it for it in missing if not any(_overlap(it, other) for other in set(claimed) - {*missing})
    ]
    if not missing:
        return None
    first = missing[0]
    words = piece[first.start : first.end]
    text, figures = _nearest(passages, claim, first.kind)
    detail = f"The claim says “{words}”, a figure that is not in {evidence}."
    alike = [text[it.start : it.end] for it in figures if it.kind == first.kind != COUNT]
    if alike:
        quoted = [f"“{it}”" for it in dict.fromkeys(alike)]
        detail += f" The closest sentence gives {', '.join(quoted[:4])}."
    return Flag(NUMBER_MISMATCH, detail, words, text)


def _is_claimed(figure: Figure, claim: str) -> bool:
    """Whether it is a quantity, and not a year, a citation's marker or part of a name."""
    before, after = claim[: figure.start][-40:], claim[figure.end :]
    written = claim[figure.start : figure.end]
    if re.search(r"[^\W\d]-$", before) or ("/" in written and figure.kind == PERCENT):
        return False
    if figure.kind != COUNT:
        # "One day" and "a second" are seldom measurements.
        return figure.kind in (PERCENT, RATIO) or not written.lower().startswith("one ")
    if NAME_BEFORE.search(before) or NAME_AFTER.match(after) or after.startswith("/"):
        return False
    if re.fullmatch(r"(?:1[5-9]|2[01])\d\d(?:\D+\d+)?", written):
        return bool(re.match(r" (?:people|adults|patients|participants|(?:wo)?men)\b", after)) and (
            not re.search(r"\b[Ii]n $", before)
        )
    if figure.high >= 1000:
        return True
    if PROPER_NAME_BEFORE.search(before) or (written[0].isalpha() and figure.high <= 10):
        return False
    return bool(COUNTS_SOMETHING.match(after) or QUANTITY_BEFORE.search(before))


def _given(passages: Sequence[tuple[str, list[Figure]]], claim: str) -> Iterator[Figure]:
    has_ratios = False
    states_change = bool(CHANGE.search(claim)) or any(it.kind == RATIO for it in figures_in(claim))
    for text, figures in passages:
        # An abstract names its ratio once, and then gives bare decimals.
        has_ratios = has_ratios or bool(stated.NAMES_RATIO.search(text))
        # "Type 2" gives no figure, and nor does "COVID-19".
        yield from (
            it
            for it in figures
            if it.kind != COUNT or not PART_OF_NAME.search(text[: it.start][-12:])
        )
        yield from stated.totals(figures)
        if states_change:
            yield from stated.changes(figures, text, has_ratios=has_ratios)
        if bool(NEGATION.search(text)) != bool(NEGATION.search(claim)):
            yield from stated.remainders(figures)


def agree(claimed: Figure, claim: str, given: Figure) -> bool:
    """Whether the figure in `claim` is an honest rounding of the given one."""
    low, high = _bounds(claimed, claim[: claimed.start] if claimed.kind == given.kind else "")
    if claimed.kind == given.kind:
        scale = given.unit / claimed.unit
    elif COUNT in (claimed.kind, given.kind) and not {claimed.kind, given.kind} & {PERCENT, RATIO}:
        # Only the last number of a list carries the unit.
        scale = 1
    else:
        return False
    slack = (
        given.high * 0.05 if given.is_rough and given.kind == RATIO else min(given.step / 2, 0.5)
    )
    if scale != 1:
        low, high = low * 0.95, high * 1.05
    offsets = (0, 32, -160 / 9) if claimed.kind == "temperature" and scale != 1 else (0,)
    # The inside of a range of ages or years is not a count of anything.
    ends = [(given.low, given.high)] if claimed.kind == given.kind != COUNT else []
    return any(
        (first - slack) * scale + offset < high and (last + slack) * scale + offset >= low
        for first, last in ends or [(given.low, given.low), (given.high, given.high)]
        for offset in offsets
    )


def _bounds(figure: Figure, before: str) -> tuple[float, float]:
    """The values that the figure could honestly stand for."""
    low = figure.low - _rounding(figure, figure.low)
    high = figure.high + _rounding(figure, figure.high)
    for hedge, (below, above) in HEDGES.items():
        if re.search(rf"(?<!\w)(?:{hedge}) ?(?:an? )?[$£€]?$", before[-30:], re.IGNORECASE):
            return min(low, figure.low * below), max(high, figure.high * above)
    return low, high


def _rounding(figure: Figure, value: float) -> float:
    if figure.is_rough:
        return min(value * 0.15, 5 if figure.kind == PERCENT else value)
    place = figure.step
    while value and value % (place * 10) == 0:
        place *= 10
    if figure.kind == PERCENT:
        place = min(place, 6)
    return max(figure.step / 2, min(place / 2, value * ROUNDING))


def _overlap(one: Figure, other: Figure) -> bool:
    return one.start < other.end and other.start < one.end and one.kind != other.kind


def _nearest(
    passages: Sequence[tuple[str, list[Figure]]], claim: str, kind: str
) -> tuple[str, list[Figure]]:
    """The passage that is most like the claim, among those with such a figure if any has one."""
    words = stems(claim)
    return max(
        passages,
        key=lambda it: (any(figure.kind == kind for figure in it[1]), len(words & stems(it[0]))),
    )
