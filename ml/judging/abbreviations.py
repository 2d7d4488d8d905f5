"""A paper's own abbreviations, which a reporter spells out and a passage alone does not."""

import re
from collections.abc import Iterable, Mapping

DEFINITION = re.compile(r" \((?P<short>[a-z]?[A-Z][A-Za-z0-9-]{0,6}[A-Z0-9])s?\)")
WORD = re.compile(r"[^\s,;:()]+")
LONGEST_FORM = 120
# These name a statistic, which no claim is about.
STATISTICS = ("CI", "HR", "OR", "RR", "SD", "SE", "IQR")


def abbreviations_in(passages: Iterable[str]) -> dict[str, str]:
    """Each "long form (LF)", by the matching of letters of Schwartz and Hearst (2003)."""
    found: dict[str, str] = {}
    for text in passages:
        for match in DEFINITION.finditer(text):
            short = match["short"]
            ahead = WORD.findall(text[max(match.start() - LONGEST_FORM, 0) : match.start()])
            first, *rest = filter(str.isalnum, short)
            letters = first + "".join(f"[^{letter}]*{letter}" for letter in rest)
            forms = (" ".join(ahead[-count:]) for count in range(1, len(short) + 3))
            long = next((it for it in forms if re.match(letters, it, re.IGNORECASE)), "")
            if long and short not in STATISTICS:
                found.setdefault(short, long)
    return found


def spelt_out(text: str, abbreviations: Mapping[str, str]) -> str:
    """The text with the first use of each abbreviation defined, unless it defines it itself."""
    for short, long in abbreviations.items():
        if short in text and long not in text:
            use = re.search(rf"(?<![\w-]){re.escape(short)}(?!\w)", text)
            if use:
                text = f"{text[: use.start()]}{long} ({short}){text[use.end() :]}"
    return text
