"""A figure always comes with how much data is behind it, and what it means in plain words."""

from typing import TypedDict

# A coefficient or a share from fewer cases than this swings too much to be given a grade.
ENOUGH = 20

# Each reading holds from its value upward.
Bands = list[tuple[float, str]]
SHARE: Bands = [
    (0.9, "nearly always"),
    (0.6, "usually"),
    (0.4, "about half the time"),
    (0, "seldom"),
]
KAPPA: Bands = [
    (0.8, "almost perfect"),
    (0.6, "substantial"),
    (0.4, "moderate"),
    (0.2, "fair"),
    (float("-inf"), "little or no better than chance"),
]
ALPHA: Bands = [(0.8, "reliable"), (0.667, "tentative"), (float("-inf"), "not reliable")]


class Figure(TypedDict):
    value: float | None  # None when it is undefined, and then `reading` says why.
    n: int
    reading: str


def figure(value: float | None, n: int, bands: Bands) -> Figure:
    if value is None:
        reading = "every score is the same" if n else "nothing to compare"
    elif n < ENOUGH:
        reading = "too few to judge"
    else:
        reading = next(words for least, words in bands if value >= least)
    return {"value": value, "n": n, "reading": reading}


def share(count: int, n: int) -> Figure:
    return figure(count / n if n else None, n, SHARE)
