"""The figures that an abstract gives, and those that a journalist could work out from them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ml.flags.figures import COUNT, PERCENT, PLAIN, RATIO, Figure, figures_in

STATISTICS = re.compile(
    r"""9[059]\ ?%\ ?(?:CIs?|UIs?|CrI|(?:confidence|credible|uncertainty)\ (?:interval|limit)s?)\b
        (?:\ ?[\[(]\w+[\])])?(?:[\s,:=\[(]*-?[\d.]+%?\ ?(?:-|to|,)\ ?-?[\d.]+%?)?
      | \bp(?:[ -]?(?:value|trend|for\ \w+))?\ ?[<=>≤]\ ?[\d.]+""",
    re.IGNORECASE | re.VERBOSE,
)
NAMES_RATIO = re.compile(
    r"\b(?:[aA]?[HOR]Rs?|[IP]RRs?|S[IM]Rs?|(?i:ratios?|relative (?:risks?|rates?)|odds))\b"
)
COMPARES = re.compile(r"\b(?:vs|versus|compared|than|from|respectively|whereas|while|and)\b", re.I)
# Tables of results are not compared cell by cell: nearly any figure could be found that way.
NEIGHBOURS = 2


def stated_in(passage: str) -> list[Figure]:
    """Without confidence limits and p-values, which no news sentence means."""
    text = STATISTICS.sub(lambda found: " " * len(found[0]), passage.translate(PLAIN))
    return list(figures_in(text))


def changes(figures: Sequence[Figure], passage: str, *, has_ratios: bool) -> Iterator[Figure]:
    """Each effect in a passage as a ratio and as a percentage: 0.77 is also "23% lower"."""
    for figure in figures:
        is_decimal = figure.kind == COUNT and figure.step < 1 and figure.low == figure.high
        if figure.kind == RATIO or (has_ratios and is_decimal):
            for ratio in {figure.low, figure.high}:
                yield from _as_change(ratio)
                if figure.kind == RATIO:
                    yield _exactly(PERCENT, 100 * ratio)
        elif figure.kind == PERCENT:
            yield _exactly(RATIO, 1 + figure.high / 100)
            yield _exactly(RATIO, figure.high / 100)
    if COMPARES.search(passage):
        for one, other in pairs(figures):
            yield replace(_exactly(one.kind, abs(one.low - other.low)), unit=one.unit)
            if one.low and other.low:
                yield from _as_change(one.low / other.low)
                yield from _as_change(other.low / one.low)


def totals(figures: Sequence[Figure]) -> Iterator[Figure]:
    """Two groups make one study: 120 men and 80 women are "200 people"."""
    for one, other in pairs(figures):
        if one.kind == COUNT and one.step >= 1:
            yield _exactly(COUNT, one.low + other.low)


def remainders(figures: Sequence[Figure]) -> Iterator[Figure]:
    """If 70% did, 30% did not."""
    for figure in figures:
        if figure.kind == PERCENT and figure.high < 100:
            yield replace(figure, low=100 - figure.high, high=100 - figure.low)


def pairs(figures: Sequence[Figure]) -> Iterator[tuple[Figure, Figure]]:
    """Figures in the same unit that stand close together, and the two ends of "from 8 to 4"."""
    for figure in figures:
        if figure.low != figure.high:
            yield figure, replace(figure, low=figure.high)
    for kind, unit in {(figure.kind, figure.unit) for figure in figures}:
        alike = [it for it in figures if (it.kind, it.unit) == (kind, unit) and it.low == it.high]
        for index, figure in enumerate(alike):
            yield from ((figure, other) for other in alike[index + 1 : index + 1 + NEIGHBOURS])


def _as_change(ratio: float) -> Iterator[Figure]:
    if ratio:
        yield _exactly(RATIO, max(ratio, 1 / ratio))
        yield _exactly(RATIO, ratio)
        yield _exactly(PERCENT, 100 * abs(1 - ratio))


def _exactly(kind: str, value: float) -> Figure:
    return Figure(kind, value, value, step=0)
