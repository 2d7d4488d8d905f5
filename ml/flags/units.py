"""Numbers in words, and the units that news and papers convert between."""

import re

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 20 + 10 * index for index, word in enumerate(_TENS.split())
}
SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9}
SCALES |= {"trillion": 1e12, "bn": 1e9, "k": 1e3}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "tenth": 10}
MULTIPLES = {"twice": 2, "doubl": 2, "tripl": 3, "trebl": 3, "quadrupl": 4}

_DAY = 24 * 60
# For each dimension, the size of each unit.
_UNITS: dict[str, dict[str, float]] = {
    "time": {
        r"sec(?:ond)?s?": 1 / 60,
        r"min(?:ute)?s?": 1,
        r"h|hrs?|hours?": 60,
        r"d|days?|nights?": _DAY,
        r"wks?|weeks?": 7 * _DAY,
        r"mos?|months?": 30.44 * _DAY,
        r"y|yrs?|years?": 365.25 * _DAY,
        r"decades?": 3652.5 * _DAY,
        r"century|centuries": 36525 * _DAY,
    },
    "mass": {
        r"[µμu]g|mcg|micrograms?": 1e-6,
        r"mg|milligrams?": 1e-3,
        r"g|grams?": 1,
        r"oz|ounces?": 28.35,
        r"lbs?|pounds?": 453.6,
        r"kg|kilos?|kilograms?": 1e3,
        r"tons?|tonnes?": 1e6,
        r"Mt|megatonnes?": 1e12,
        r"Gt|gigatons?|gigatonnes?": 1e15,
    },
    "length": {
        r"mm(?! ?Hg)|millimet(?:er|re)s?": 1e-3,
        r"cm|centimet(?:er|re)s?": 1e-2,
        r"inch(?:es)?": 0.0254,
        r"ft|foot|feet": 0.3048,
        r"m|met(?:er|re)s?": 1,
        r"km|kilomet(?:er|re)s?": 1e3,
        r"miles?": 1609.3,
    },
    "volume": {r"m[lL]|millilit(?:er|re)s?": 1e-3, r"L|lit(?:er|re)s?": 1, r"gallons?": 3.785},
    "temperature": {
        r"(?:[°º]|degrees?) ?F(?:ahrenheit)?": 5 / 9,
        r"(?:[°º]|degrees?)(?: ?C(?:elsius)?)?": 1,
    },
    "energy": {r"kcal|(?:kilo)?calories": 1, r"kJ|kilojoules": 0.239},
    "serving": {r"cups?|glass(?:es)?|drinks?|servings?|portions?": 1},
    "pressure": {r"mm ?Hg": 1},
}
UNITS = [
    (re.compile(rf"[ -]?(?:(?:more|fewer|extra) )?(?:{names})\b"), dimension, size)
    for dimension, sizes in _UNITS.items()
    for names, size in sizes.items()
]
