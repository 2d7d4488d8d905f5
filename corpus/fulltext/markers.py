"""Reference markers. They are taken out of the text, so that none is mistaken for a figure."""

import re
from collections.abc import Sequence

from corpus.text import superscript

# Stands where a marker was, until the text is cut into sentences.
MARK = "\ufdd0"

_NUMBERS = r"[1-9]\d{0,2}(?:\s?[,;‐‑–−-]{1,2}\s?[1-9]\d{0,2}){0,40}"
_IN_BRACKETS = re.compile(rf"\[\s?({_NUMBERS})\s?\]")
_IN_PARENTHESES = re.compile(rf"(?<=\s)\((?:refs?\.? )?({_NUMBERS})\)")
_CLOSES_SENTENCE = re.compile(rf"[a-z]{{3}}\s\({_NUMBERS}\)\.")
# A superscript that came down to the line when the text was copied.
_GLUED = re.compile(
    r"(?:(?<=[a-z]{3}[.,])(?<![Ff]ig\.)|(?<=[)%][.,])|(?<=et al)|(?<=et al\.))"
    rf"{_NUMBERS}(?=\s+[A-Za-z]|\s*$)"
)
_SUPERSCRIPT = re.compile("[⁰¹²³⁴-⁹]+(?:[,˒⁻–-][⁰¹²³⁴-⁹]+)*")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻˒", "0123456789-,")
_TAKES_POWER = re.compile(
    r"(?:(?<![\w.-])10|(?<![^\W\d])(?:[^\W\d]|[cdkmnµμ]m|ft|yd|[Cc]hi|[Ee]ta|[Tt]au|ηp|sec))$"
)
_FIGURE_BEFORE = re.compile(
    r"(?<![\w.-])(?!(?:19|20)\d\d\b)(\d+(?:\.\d+)?)\s?"
    r"(?:%|(?:year|month|week|day|hour|minute|point)s|[hdy]|min|[mk]g|m[lL]|[cm]m|mm ?Hg)?\s?$"
)
_NAMES_SPREAD = re.compile(r"(?:\bC[Ir]I?|IQR|SD|range|interval)\W{0,3}$")
_NUMBERS_A_LIST = re.compile(r"(?:^|[:;,]|\b(?:and|or|[Ee]q(?:uation)?s?\.?))\s?$")
_EXPLAINS_BRACKETS = re.compile(r"[\[(](?:SD|SEM?|%|IQR)[\])]")
_RUN = rf"{MARK}(?:[\s,;‐‑–−-]{{0,3}}{MARK})*"
_MARKS = re.compile(rf" ?(?:[\[(] ?(?:(?:see|e\.g\.|refs?\.?),? )?{_RUN} ?[\])]|{_RUN})")
_YEAR = r"(?:1[89]|20)\d\d[a-z]?\b"
_NOT_A_NAME = (
    r"(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber"
    r"|Spring|Summer|Autumn|Fall|Winter|In|From|Since|Year|Wave|Version|USA"
)
_NAME = rf"\b(?!(?:{_NOT_A_NAME})\b)[A-ZÀ-Þ][^\W\d]{{1,30}}"
_AUTHOR_AND_YEAR = re.compile(
    rf"\bet\sal\b|{_NAME}(?:['’]s)?\s\({_YEAR}[),;]"
    rf"|[(\[;][^()\[\];\d]{{0,80}}{_NAME},?\s{_YEAR}(?=[)\],;])"
)
FEWEST_IN_PARENTHESES = 4


def raised(text: str, before: str, after: str = "") -> str:
    """A superscript as it is to be read: a mark, a power, or the number of an isotope."""
    is_isotope = text.isdigit() and after[:1].isalpha() and not before[-1:].isalpha()
    is_power = text.isdigit() and _TAKES_POWER.search(before[-12:])
    if re.fullmatch(rf"[\[(]?{_NUMBERS}[\]),]?", text) and not (is_isotope or is_power):
        return MARK
    return superscript(text)


def cites_in_parentheses(texts: Sequence[str]) -> bool:
    """Whether “(12)” is how this paper cites. In any other paper it is a figure."""
    closing = sum(len(_CLOSES_SENTENCE.findall(text)) for text in texts)
    others = sum(len(_IN_BRACKETS.findall(text)) + text.count(MARK) for text in texts)
    return closing >= FEWEST_IN_PARENTHESES and closing > others


def marked(text: str, *, in_parentheses: bool = False) -> str:
    """For a source that does not tag its markers: the text with a mark in place of each."""
    explains = bool(_EXPLAINS_BRACKETS.search(text))

    def enclosed(found: re.Match[str]) -> str:
        before = found.string[max(0, found.start() - 30) : found.start()]
        numbers = [int(number) for number in re.findall(r"\d+", found[1])]
        is_item = found[0][0] == "(" and _NUMBERS_A_LIST.search(before)
        if is_item or _NAMES_SPREAD.search(before):
            return found[0]
        if figure := _FIGURE_BEFORE.search(before):
            is_its_range = len(numbers) == 2 and numbers[0] <= float(figure[1]) <= numbers[1]
            if is_its_range or explains or (found[0][0] == "(" and "%" not in figure[0]):
                return found[0]
        return MARK

    def superscribed(found: re.Match[str]) -> str:
        before = found.string[max(0, found.start() - 12) : found.start()]
        after = found.string[found.end() : found.end() + 1]
        if before.endswith("⁻") or after in ("⁺", "⁻"):
            return found[0]
        return MARK if raised(found[0].translate(_LOWERED), before, after) == MARK else found[0]

    text = _GLUED.sub(MARK, _SUPERSCRIPT.sub(superscribed, _IN_BRACKETS.sub(enclosed, text)))
    return _IN_PARENTHESES.sub(enclosed, text) if in_parentheses else text


def without_marks(text: str) -> tuple[str, list[int]]:
    """The text, and the offset in it of the character that each run of marks came after."""
    kept, places, length = _MARKS.split(text), [], 0
    for piece in kept[:-1]:
        length += len(piece)
        places.append(max(length - 1, 0))
    return "".join(kept), places


def names_other_work(sentence: str) -> bool:
    """An author and a year stay in the text, since they tell the reader whose finding it is."""
    return bool(_AUTHOR_AND_YEAR.search(sentence))
