"""Citation markers: "(1, 2)", "[3]", a raised number, or "(Smith et al., 2019)"."""

import re

from ml.records import Span

# Some health sites put the hidden label "Trusted Source" after each number.
_NUMBER = r"(?:\d{1,3}|<NUM>)(?:\s?Trusted Source)?"
_NUMBERS = rf"\s?{_NUMBER}(?:\s?[,;–-]\s?{_NUMBER})*\s?"
SQUARE = re.compile(rf"\[{_NUMBERS}\]")
ROUND = re.compile(rf"\({_NUMBERS}\)")
# A raised number after a unit is a power, as in "kg/m²", so it must follow a word or punctuation.
RAISED = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=[.,;)”\"]))[⁰¹²³⁴-⁹]+(?:[,˒⁻–-][⁰¹²³⁴-⁹]+)*")
# A superscript as it is once its markup is gone: "lowers the risk.3,4".
BARE = re.compile(r"(?:(?<=[^\W\d]{2})|(?<=[.,;)”\"]))\d{1,3}(?:,\s?\d{1,3}|[–-]\d{1,3})*(?!\w)")
TRAILING = re.compile(r"(?<=[.!?”\"]\s)\d{1,3}(?:[,\s–-]+\d{1,3})*\s*$")
REFERENCE = re.compile(
    r"[(\[]\s?(?:[A-Z][^()\[\]]{1,80}[\s,](?:19|20)\d\d[a-z]?"
    r"|(?i:source|study|ref|link|here|pdf))\s?[)\]]"
)
ENDS_CLAUSE = re.compile(r"\s*(?:[.,;:!?(\[]|$)")


def find_markers(text: str, link: Span) -> list[Span]:
    """The markers in a sentence, in order. Doubtful ones count only if the link is in them."""

    def holds_link(match: re.Match[str]) -> bool:
        start, end = link
        return match.start() <= start < match.end() and not text[match.end() : end].strip(" .,;")

    found = [*SQUARE.finditer(text), *RAISED.finditer(text)]
    found += [m for m in ROUND.finditer(text) if holds_link(m) or ENDS_CLAUSE.match(text, m.end())]
    for pattern in (BARE, TRAILING, REFERENCE):
        found += filter(holds_link, pattern.finditer(text))
    markers: list[Span] = []
    for start, end in sorted(match.span() for match in found):
        if not markers or markers[-1][1] <= start:
            markers.append((start, end))
    return markers
