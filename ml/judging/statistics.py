"""A paper's statistics, put into the words that an entailment model knows."""

import re

from ml.flags.figures import PLAIN
from ml.flags.stated import NAMES_RATIO

NOT_SIGNIFICANT = "not significant"
SIGNIFICANCE = 0.05
_NUMBER = r"-?(?:\d{0,9}\.)?\d{1,9}"
INTERVAL = re.compile(
    rf"""(?:9[059]\ ?(?:%|percent)\ ?
        (?:CIs?|UIs?|CrI|(?:confidence|credible|uncertainty)\ (?:interval|limit)s?)
        |\bCI)\b(?:\ ?[\[(][A-Za-z]+[\])])?
        (?:[\s,:=]*(?P<open>[\[(])?(?P<low>{_NUMBER})%?\ ?(?:-|to|,)\ ?(?P<high>{_NUMBER})%?
        (?(open)[\])]?))?""",
    re.IGNORECASE | re.VERBOSE,
)
# After its first, an abstract gives intervals with no name: "1.52 (0.95-2.43)".
BARE_INTERVAL = re.compile(
    r"""(?P<value>-?\d{0,9}\.\d{1,9})%?(?:\ ?(?P<open>[\[(])|[,;]\ )
        (?P<low>-?\d{0,9}\.\d{1,9})%?\ ?(?:-|to|,)\ ?
        (?P<high>-?\d{0,9}\.\d{1,9})%?(?(open)[\])])""",
    re.VERBOSE,
)
P_VALUE = re.compile(
    rf"""\bp(?P<of>[ -]?(?:values?|trend|for\ \w+))?\ ?(?P<sign>[<=>≤≥]=?)\ ?(?P<value>{_NUMBER})
        (?P<power>\ ?[xe]\ ?(?:10)?\(?-\d+\)?)?""",
    re.IGNORECASE | re.VERBOSE,
)
RATIO = re.compile(
    r"""(?:\b[aA]?[HOR]R|(?i:(?:hazard|odds|risk|rate)\ ratio|relative\ risk))s?\b
        [^\d;]{0,40}?(?P<value>\d?\.\d+)(?![\d%])""",
    re.VERBOSE,
)
LEFT_EMPTY = re.compile(r"\s*[\[(][\s,;:]*[\])]|[\s,;]+(?=[\])])|(?<=[\[(])[\s,;]+|[,;]\s*(?=[,;])")


def in_words(passage: str, *, has_ratios: bool = False, with_changes: bool = False) -> str:
    """Without intervals and p-values, which only say whether a result is significant.

    `has_ratios` says that its bare decimals are ratios. `with_changes` also spells out each ratio
    as a reporter would: 0.77 is "23% lower".
    """
    text = " ".join(passage.translate(PLAIN).split())
    has_ratios = has_ratios or bool(NAMES_RATIO.search(text))

    def without_interval(found: re.Match[str]) -> str:
        if not float(found["low"]) <= float(found["value"]) <= float(found["high"]):
            return found[0]
        value = found["value"] + "%" * ("%" in found[0])
        return f"{value} ({NOT_SIGNIFICANT})" if _spans_none(found, has_ratios) else value

    text = INTERVAL.sub(lambda it: NOT_SIGNIFICANT if _spans_none(it, has_ratios) else "", text)
    text = BARE_INTERVAL.sub(without_interval, text)
    text = P_VALUE.sub(lambda it: NOT_SIGNIFICANT if _is_chance(it) else "", text)
    text = re.sub(rf"({NOT_SIGNIFICANT})[\])]?\W+{NOT_SIGNIFICANT}", r"\1", text)
    if with_changes:
        text = RATIO.sub(lambda it: f"{it[0]}, or {_change(float(it['value']))}", text)
    return LEFT_EMPTY.sub("", LEFT_EMPTY.sub("", text))


def _spans_none(interval: re.Match[str], is_ratio: bool) -> bool:
    if not interval["low"]:
        return False
    low, high = float(interval["low"]), float(interval["high"])
    return low < 0 < high or (is_ratio and low < 1 < high < 20 and "%" not in interval[0][-4:])


def _is_chance(p: re.Match[str]) -> bool:
    value = float(p["value"])
    if p["power"] or p["sign"][0] in "<≤":
        return False
    return value > SIGNIFICANCE or (p["sign"][0] in ">≥" and value == SIGNIFICANCE)


def _change(ratio: float) -> str:
    if ratio >= 2:
        return f"{ratio:.1f} times as high"
    return f"{abs(1 - ratio):.0%} {'lower' if ratio < 1 else 'higher'}"
