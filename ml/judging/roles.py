"""Which sentences of an abstract report a finding, and which only say what was to be tested."""

import re
from collections.abc import Sequence
from enum import Enum

SETTING = re.compile(r"\W*(background|introduction|context|importance|rationale)", re.IGNORECASE)
INTENT = re.compile(
    r"\W*(study )?(aim|objective|purpose|hypothes[ie]s|goal|question)", re.IGNORECASE
)
RESULT = re.compile(r"result|finding|conclusion|interpretation|discussion", re.IGNORECASE)
# A heading that was left in the sentence, as in "AIMS: To test …".
INLINE_HEADING = re.compile(r"[A-Z][A-Z ,&/]{2,40}(?=[:.\n ])|[A-Z][a-z]+(?: [a-z]+){0,2}(?=:)")
ASKS = re.compile(
    r"""\b(?:
        hypothesi[sz]ed? | (?:our|the)\ (?:\w+\ )?hypothesis\ (?:was|is|that)
      | (?:we|study|trial)\ (?:\w+\ )?(?:aim(?:s|ed)?|sought|seeks?|set\ out|expected|predicted)
      | (?:aim|objective|purpose|goal)s?\ (?:of\ [\w ]{1,40}\ )?(?:was|were|is|are)\ to
      | (?:test|determin|investigat|examin|assess|evaluat|explor|ask|stud)\w*\ (?:whether|if)
      | (?:unclear|unknown|not\ known|uncertain)\ (?:whether|if)
    )\b
    | ^(?:(?-i:[A-Z\ ]+):?\s+|\w+:\s*)?
      (?:To\ (?:test|determine|investigate|examine|assess|evaluate)|Whether)\b
    | \?\s*$""",
    re.IGNORECASE | re.VERBOSE,
)
ANSWERS = re.compile(
    r"\b(?:found|showed|show|confirm\w*|support\w*|consistent with|contrary to|as (?:we )?"
    r"(?:hypothesi[sz]ed|expected|predicted)|reveal\w*|demonstrat\w*)\b",
    re.IGNORECASE,
)


class Role(Enum):
    # What the authors meant to find out. It can neither support nor contradict.
    QUESTION = "question"
    # What was believed before. It can support, but gives way to a finding.
    BACKGROUND = "background"
    FINDING = "finding"


def roles_of(passages: Sequence[str], sections: Sequence[str] = ()) -> list[Role]:
    """From the abstract's headings where it has them, and else from wording and position."""
    headings = list(sections) if any(sections) else _inline_headings(passages)
    asks = [bool(ASKS.search(text)) and not ANSWERS.search(text) for text in passages]
    # What comes before the question is its background.
    first_question = asks.index(True) if any(asks[: len(asks) // 2 + 1]) else 0
    roles = []
    for index, heading in enumerate(headings):
        if asks[index]:
            roles.append(Role.QUESTION)
        elif RESULT.search(heading):
            roles.append(Role.FINDING)
        elif SETTING.match(heading) or INTENT.match(heading) or index < first_question:
            roles.append(Role.BACKGROUND)
        else:
            roles.append(Role.FINDING)
    return roles


def _inline_headings(passages: Sequence[str]) -> list[str]:
    headings, current = [], ""
    for text in passages:
        if match := INLINE_HEADING.match(text):
            current = match[0]
        headings.append(current)
    # With no later heading to end it, "Background:" would take in the findings too.
    return headings if any(map(RESULT.search, headings)) else [""] * len(passages)
