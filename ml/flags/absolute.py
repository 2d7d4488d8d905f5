"""A relative change, reported as percentage points or as the risk itself."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ml.flags import stated
from ml.flags.figures import PERCENT, PLAIN, Figure, figures_in
from ml.flags.kinds import ABSOLUTE_RISK
from ml.flags.numbers import agree
from ml.judging.records import CitedClaim, Flag

_SHARE = r"(?<![\d.])(?P<figure>\d{1,6}(?:\.\d{1,6})?)[ -]?"
_PERCENT = r"(?:%|per ?cent\b)"
AS_DIFFERENCE = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_SHARE}(?:percentage|per ?cent|%)[ -]points?",
        rf"{_SHARE}{_PERCENT} absolute",
        rf"absolute (?:[\w-]+ ){{1,6}}?{_SHARE}{_PERCENT}",
        rf"{_SHARE}(?:fewer|more|extra) (?:\w+ ){{0,3}}"
        r"(?:per|(?:for|in|out of) every) (?:100|hundred)\b",
    )
]
AS_LEVEL = re.compile(
    rf"{_SHARE}{_PERCENT} (?:lifetime |overall )?(?:chance|risk|probability|likelihood)\b", re.I
)
SAYS_ABSOLUTE = re.compile(r"absolute|percentage.point|differences?\b|\bARR\b", re.IGNORECASE)
RELATIVE_AFTER = re.compile(r" (?:\S+ ){0,2}?(?:higher|lower|greater|more|less|increase|reduc)")
RELATIVE_BEFORE = re.compile(r"\b(?:by|(?:reduction|increase|decrease) (?:of|was))\W+(?:\w+ )?$")


def absolute_risk(cited: CitedClaim) -> Flag | None:
    for pattern in (*AS_DIFFERENCE, AS_LEVEL):
        if said := cited.assertion.find(pattern):
            flag = _unfounded(said, cited, is_level=pattern is AS_LEVEL)
            if flag:
                return flag
    return None


def _unfounded(said: re.Match[str], cited: CitedClaim, *, is_level: bool) -> Flag | None:
    claimed = next(figures_in(f"{said['figure']}%"))
    claimed = replace(claimed, start=said.start("figure"), end=said.end("figure"))

    def is_among(figures: Iterator[Figure]) -> bool:
        return any(agree(claimed, said.string, figure) for figure in figures)

    if any(is_among(_absolute(text, is_level)) for text in cited.passages):
        return None
    has_ratios = any(map(stated.NAMES_RATIO.search, cited.passages))
    relative = [text for text in cited.passages if is_among(_relative(text, has_ratios))]
    if not relative:
        return None
    meaning = "the risk itself" if is_level else "an absolute difference"
    detail = f"The story says “{said[0]}”. The paper's figure is a relative change, not {meaning}."
    return Flag(ABSOLUTE_RISK, detail, said[0], cited.nearest(relative))


def _absolute(passage: str, is_level: bool) -> Iterator[Figure]:
    text = passage.translate(PLAIN)
    shares = [it for it in stated.stated_in(passage) if it.kind == PERCENT]
    levels = [
        it
        for it in shares
        if not (RELATIVE_AFTER.match(text, it.end) or RELATIVE_BEFORE.search(text[: it.start]))
    ]
    if is_level:
        yield from levels
        return
    if SAYS_ABSOLUTE.search(text):
        yield from shares
    for one, other in stated.pairs(levels):
        gap = abs(one.low - other.low)
        yield Figure(PERCENT, gap, gap)


def _relative(passage: str, has_ratios: bool) -> Iterator[Figure]:
    figures = stated.stated_in(passage)
    yield from figures
    yield from stated.changes(figures, passage, has_ratios=has_ratios)
    # "4.3 times" is also misread as 4.3 points.
    yield from (replace(it, kind=PERCENT) for it in figures if it.step < 1)
