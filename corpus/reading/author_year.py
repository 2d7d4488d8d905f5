"""Citations by author and year: “(Lee et al., 2020; Wu, 2019)” and “Lee and Park (2020)”."""

import re
from collections.abc import Callable, Iterator

from corpus.drafts import ReferenceDraft
from corpus.reading.names import AND, NAME, OTHERS
from corpus.reading.works import YEAR

_YEARS = rf"(?P<years>{YEAR}[a-z]?(?:[,;] ?(?:{YEAR}[a-z]?|[a-z])\b(?!\.? ?\d|\.\w)){{0,10}})\b"
_LONG_NAME = rf"{NAME}(?: (?:(?:of|for|on) )?{NAME}){{0,4}}"
_BRACKET = re.compile(r"\(([^()]{6,1000})\)|\[([^\[\]]{6,1000})\]")
_IN_BRACKET = re.compile(
    r"(?:^|[;,] ?|\b(?i:see|also|cf\.|e\.g\.|i\.e\.|in|by|from) )"
    rf"(?!(?:See|Also|In|By|From) )(?:[A-Z]\. ){{0,2}}"
    rf"(?P<names>{_LONG_NAME}(?:(?:, {_LONG_NAME}){{0,5}}{AND}{_LONG_NAME})?(?P<others>{OTHERS})?)"
    rf"(?P<comma>,)? {_YEARS}(?= ?(?:$|[;,:]))"
)
_NAMES_BEFORE = re.compile(
    rf"(?<![\w'’-])(?P<names>{NAME}(?:(?:(?:, {NAME}){{1,4}}(?=, and|,? &))?(?P<pair>{AND}){NAME})?"
    rf"(?P<others>{OTHERS})?)(?P<owner>['’]s?)?,? ?$"
)
_YEARS_AFTER = re.compile(
    rf"[(\[]{_YEARS}(?:[,:] ?(?:pp?\.|\d)[^()]{{0,15}})?[)\]]"
    rf"|(?:(?<=\bal\. )|(?<=\bal\., )|(?<=\bal )|(?<=\bal, )){YEAR}[a-z]?\b"
)
_NO_NAME = re.compile(
    r"(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|January|February|March|April|May|June|July"
    r"|August|September|October|November|December|Spring|Summer|Autumn|Fall|Winter|Since|Until|From"
    r"|Before|After|Early|Late|Circa|Born|Died|Founded|Updated|Published|Revised|Accessed|Retrieved"
    r"|Copyright|Photo|Image|Source|Fig|Figure|Table|Year|FY|Ibid)\b"
)
_OPENER = re.compile(r"(?:[A-Z][a-z]+ly|However|Moreover|Indeed|Thus|Later|Then|Yet|Also|Now), ")
_REPORTS = re.compile(
    r" (?:(?:ha(?:s|ve|d)|also|later|then|\w+ly) ){0,2}(?:found|finds?|show|report|stud|argu"
    r"|conclud|observ|not(?:e[sd]?\b)|estimat|demonstrat|follow|test|compar|examin|review|link|saw"
    r"|measur|analy[sz]|survey|wr[io]te|claim|confirm|discover|investigat|propos|describ"
    r"|suggest|sa(?:id|ys?))"
)
_CREDITS = re.compile(r"\b(?i:according to|by|see|cf\.) (?:[A-Z]\w+ )?$")


def author_year_citations(
    text: str, is_listed: Callable[[str], object]
) -> Iterator[ReferenceDraft]:
    """Each has a text such as “Lee et al., 2020”.

    “Jaws (1975)” looks the same. So a doubtful one counts only if its sentence credits it with a
    finding, or if `is_listed` finds it among the references.
    """
    if not re.search(YEAR, text):
        return
    taken: set[int] = set()
    for citations, is_sure in [*_bracketed(text), *_narrated(text)]:
        for each in citations:
            if each.start not in taken and (is_sure or is_listed(each.text)):
                taken.update(range(each.start, each.end))
                yield each


def _bracketed(text: str) -> Iterator[tuple[list[ReferenceDraft], bool]]:
    for bracket in _BRACKET.finditer(text):
        opens = bracket.start() + 1
        for found in _IN_BRACKET.finditer(bracket[1] or bracket[2]):
            # As “(in Paris 2024)” does.
            follows_word = found[0][0].islower() and not found[0].startswith(("see", "cf", "e.g"))
            is_sure = found["others"] or (
                not _NO_NAME.match(found["names"]) and (found["comma"] or not follows_word)
            )
            start, years_at = opens + found.start("names"), opens + found.start("years")
            yield _by_year(found["names"], found["years"], start, years_at), bool(is_sure)


def _narrated(text: str) -> Iterator[tuple[list[ReferenceDraft], bool]]:
    for years in _YEARS_AFTER.finditer(text):
        found = _NAMES_BEFORE.search(text, max(years.start() - 150, 0), years.start())
        if found is None:
            continue
        start = opener.end() if (opener := _OPENER.match(text, found.start())) else found.start()
        names = text[start : found.end("names")]
        is_credited = _REPORTS.match(text, years.end()) or _CREDITS.search(
            text, max(start - 40, 0), start
        )
        is_subject = found["pair"] and re.match(r" (?!was|is)[a-z]{3}", text[years.end() :][:8])
        is_study = found["owner"] and re.match(
            r" (?:\w+ )?(?:study|trial)", text[years.end() :][:30]
        )
        is_sure = found["others"] or (
            (is_credited or is_subject or is_study) and not _NO_NAME.match(names)
        )
        written, at = (
            (years["years"], years.start() + 1) if years["years"] else (years[0], years.start())
        )
        *earlier, last = _by_year(names, written, start, at)
        yield [*earlier, ReferenceDraft(last.start, years.end(), last.text)], bool(is_sure)


def _by_year(names: str, years: str, start: int, years_at: int) -> list[ReferenceDraft]:
    """“Lee, 2019, 2020a, b” is three citations. The first has the names in its anchor."""
    citations: list[ReferenceDraft] = []
    year = ""
    for found in re.finditer(r"(\d*)([a-z]?)(?<=\w)\b", years):
        if found[0]:
            year = found[1] or year
            at = years_at + found.start() if citations else start
            citations.append(
                ReferenceDraft(at, years_at + found.end(), f"{names}, {year}{found[2]}")
            )
    return citations
