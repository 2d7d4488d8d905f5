"""Finding the figures in a sentence, however they are written."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ml.flags.units import MULTIPLES, NUMBER_WORDS, PARTS, SCALES, UNITS

PERCENT, RATIO, COUNT = "percent", "ratio", "count"

_WORD = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_SCALE = "|".join(SCALES)
_DIGITS = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|[1-9]\d{0,2}(?:\ \d{3})+\b|\d{1,15}(?:\.\d+)?|\.\d+"
_NUMBER = rf"""(?:(?:{_DIGITS})|(?:{_WORD})(?:\ hundred(?:\ and)?\ (?:{_WORD}))?
    (?:(?<=ty)[ -](?:{_WORD}))?(?:\b|(?=fold))|(?:half\ )?a(?=\ (?:{_SCALE})\b))
    (?:\ ?(?:{_SCALE})\b)*"""
_PERCENT = r"\ ?(?:%|per\ ?cent(?:age\ points?)?\b|pct\b)"
FIGURE = re.compile(
    rf"""(?<![\w.])(?:
        (?P<part>{_NUMBER})(?:[ -](?:in|out\ of|of|per)[ -](?:every\ |the\ )?|/)(?P<whole>{_NUMBER})
      | (?:(?P<parts>an?|{_WORD})[ -])?(?P<fraction>{"|".join(PARTS)})s?\b(?!\ a\ (?:{_SCALE}))
      | (?P<halved>halv(?:e[sd]?|ing))\b
      | (?P<multiple>{"|".join(MULTIPLES)})(?:e[sd]?|ing)?\b
      | (?P<first>{_NUMBER})(?:(?:{_PERCENT})?(?:\ ?-\ ?|-?\ to[ -])(?P<last>{_NUMBER}))?
        (?:(?P<percent>-?{_PERCENT})|(?P<times>[ -]?(?:fold|times|x)\b))?
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# One character for another, so that offsets hold.
PLAIN = str.maketrans(
    "\N{EN DASH}\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{MINUS SIGN}\N{MIDDLE DOT}"
    "\N{MULTIPLICATION SIGN}\N{NO-BREAK SPACE}\N{THIN SPACE}"
    "\N{NARROW NO-BREAK SPACE}\N{PUNCTUATION SPACE}",
    "----.x    ",
)
FREQUENCY = re.compile(r"[ -](?:a|an|per|each|every|daily|weekly|monthly)\b|/", re.IGNORECASE)
# What follows "a third" or "double" when it is a quantity, unlike "a third dose" or "double bond".
AS_QUANTITY = re.compile(
    r"\s*(?:$|[,.;:)(]|(?:of|the|as|that|their|your|its|his|her|in|among|for|by|to|and|with|when"
    r"|over|after|since|from|between|compared|more|less|fewer|\w+er|w?[ae]re|ha[dv]e?|said|all)\b)",
    re.IGNORECASE,
)
ORDINAL = re.compile(r"\b(?:the|first|second|last|latter|other|and a) $", re.IGNORECASE)


@dataclass(frozen=True)
class Figure:
    """A number or a range. `kind` is PERCENT, RATIO, COUNT, or the dimension of its unit."""

    kind: str
    low: float
    high: float
    # The size of its unit, and the place of its last digit: 0.1 for "4.2".
    unit: float = 1
    step: float = 1
    # "A third" and "twice" are rounder than any digits.
    is_rough: bool = False
    start: int = 0
    end: int = 0


def figures_in(text: str) -> Iterator[Figure]:
    text = text.translate(PLAIN)
    for match in FIGURE.finditer(text):
        yield from _read(match, text[: match.start()], text[match.end() :])


def _read(match: re.Match[str], before: str, after: str) -> Iterator[Figure]:
    def rough(kind: str, value: float) -> Figure:
        return Figure(kind, value, value, step=0, is_rough=True, start=start, end=end)

    start, end = match.span()
    if match["whole"]:
        part, whole = _plain(match, "part"), _plain(match, "whole")
        if 0 < part.low < whole.low:
            yield rough(PERCENT, 100 * part.low / whole.low)
        # The two are figures of their own too, except in a turn of phrase like "one in five".
        if whole.low > 10:
            yield from (part, whole)
    elif match["fraction"]:
        share = (
            NUMBER_WORDS.get((match["parts"] or "").lower(), 1) / PARTS[match["fraction"].lower()]
        )
        if after.startswith(" an hour"):
            yield replace(rough("time", share), unit=60, end=end + len(" an hour"))
        elif (match["parts"] or share == 0.5) and _is_share(before, after):
            yield rough(PERCENT, 100 * share)
    elif match["halved"]:
        yield rough(PERCENT, 50)
    elif match["multiple"]:
        is_verb = match[0].lower().endswith(("ed", "es", "ing"))
        if FREQUENCY.match(after) and match[0].lower() == "twice":
            yield rough(COUNT, 2)
        elif is_verb or AS_QUANTITY.match(after) or after.startswith(" risk"):
            yield rough(RATIO, MULTIPLES[match["multiple"].lower()])
    else:
        yield _measured(match, after)


def _is_share(before: str, after: str) -> bool:
    return bool(AS_QUANTITY.match(after)) and not ORDINAL.search(before[-10:])


def _measured(match: re.Match[str], after: str) -> Figure:
    figure = _plain(match, "first")
    if match["last"]:
        last = _plain(match, "last")
        # In "2 to 3 million", the first number borrows the scale of the second.
        scale = 1 if _scale(match["first"]) > 1 else _scale(match["last"])
        low, high = sorted((figure.low * scale, last.low))
        figure = replace(figure, low=low, high=high, step=last.step)
    figure = replace(figure, end=match.end())
    if match["percent"]:
        return replace(figure, kind=PERCENT)
    if match["times"] and not FREQUENCY.match(after):
        return replace(figure, kind=RATIO, is_rough=figure.step >= 1)
    for pattern, dimension, size in UNITS:
        if unit := pattern.match(after):
            return replace(figure, kind=dimension, unit=size, end=figure.end + unit.end())
    return figure


def _plain(match: re.Match[str], group: str) -> Figure:
    written = match[group].lower()
    if digits := re.match(r"[\d., ]+", written):
        number = re.sub(r"[, ]", "", digits[0])
        scale = _scale(written)
        decimals = min(len(number.partition(".")[2]), sys.float_info.dig)
        value, step = float(number) * scale, 10.0**-decimals * scale
    else:
        value, step = _spelled(written), 1
    return Figure(COUNT, value, value, step=step, start=match.start(group), end=match.end(group))


def _spelled(written: str) -> float:
    value = 0.5 if written.startswith("half") else 0.0
    for word in re.findall(r"[a-z]+", written):
        value = (value or 1) * SCALES[word] if word in SCALES else value + NUMBER_WORDS.get(word, 0)
    return value


def _scale(written: str) -> float:
    return _spelled(" ".join(re.findall(_SCALE, written.lower()))) or 1
