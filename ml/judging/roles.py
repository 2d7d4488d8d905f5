"""Which sentences of a paper report a finding, and which only say what was to be tested."""

import re
from collections.abc import Sequence
from enum import Enum

from ml.papers import BodyText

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
BELIEVES = re.compile(
    r"\b(?:is|are|been|was|were) (?:\w+ )?"
    r"(?:believed|thought|said|assumed|claimed|suggested|proposed|purported|postulated)\b",
    re.IGNORECASE,
)
CITES = re.compile(
    r"\b(?:previous|prior|earlier|past|recent|some|several|many|observational) (?:\w+ )?"
    r"(?:studies|research|work|reports|trials|evidence) "
    r"(?:\w+ )?(?:suggest|show|indicat|report|link)",
    re.IGNORECASE,
)
OWN_WORK = re.compile(r"\b(?:we|our|th(?:is|e present|e current) (?:study|trial))\b", re.IGNORECASE)
# In these sections a reference is to a method, and the sentence is still about the paper's work.
OWN_SECTION = re.compile(r"[^:]*(?:method|result|finding|table|figure)(?![^:]*discussion)", re.I)
OPENING = re.compile(r"[\W\d]*(?:background|introduction|related work|literature)", re.IGNORECASE)
EARLIER = re.compile(r"\b(?:previous(?:ly)?|earlier|prior)\b", re.IGNORECASE)
FINDS_NOTHING = re.compile(
    r"\b(?:d(?:id|o|oes) not (?:differ|support|confirm)|failed to|similar in (?:both|the two)"
    r"|no (?:\w+ )?(?:differences?|effects?|association|evidence|benefit))\b",
    re.IGNORECASE,
)


class Role(Enum):
    # What the authors meant to find out.
    QUESTION = "question"
    # What is only believed, or was known before a null result.
    BELIEF = "belief"
    # What was known before. It can support, but gives way to a finding.
    BACKGROUND = "background"
    FINDING = "finding"

    @property
    def has_a_say(self) -> bool:
        return self in (Role.BACKGROUND, Role.FINDING)

    @property
    def is_own_work(self) -> bool:
        return self in (Role.QUESTION, Role.FINDING)


def roles_of(passages: Sequence[str], sections: Sequence[str] = ()) -> list[Role]:
    """From the abstract's headings where it has them, and else from wording and position."""
    headings = list(sections) if any(sections) else _inline_headings(passages)
    asks = list(map(_asks, passages))
    # In the first half, what comes before the question or the authors' own work is background.
    opening = range(min(len(passages) // 2 + 1, len(passages)))
    begins = next((it for it in opening if asks[it] or _begins_work(passages[it])), 0)
    roles = []
    for index, (text, heading) in enumerate(zip(passages, headings, strict=True)):
        is_old = index < begins or BELIEVES.search(text) or CITES.search(text)
        is_setting = SETTING.match(heading) or INTENT.match(heading) or is_old
        if asks[index]:
            roles.append(Role.QUESTION)
        elif RESULT.search(heading) or not is_setting:
            roles.append(Role.FINDING)
        # Background before a null result may be the very thing that was tested.
        elif BELIEVES.search(text) or any(map(FINDS_NOTHING.search, passages[index + 1 :])):
            roles.append(Role.BELIEF)
        else:
            roles.append(Role.BACKGROUND)
    return roles


def role_in_body(text: str) -> Role:
    """Of a passage about the paper's own work."""
    return Role.QUESTION if _asks(text) else Role.FINDING


def is_others_work(passage: BodyText) -> bool:
    text = passage.text
    if OWN_SECTION.match(passage.section):
        return False
    refers = passage.cites_others or bool(CITES.search(text) or BELIEVES.search(text))
    if OPENING.match(passage.section):
        return refers or not OWN_WORK.search(text) or bool(EARLIER.search(text))
    # "Our results agree with …" is theirs, and "we showed earlier that …" is another paper's.
    return refers and (not OWN_WORK.search(text) or bool(EARLIER.search(text)))


def _asks(text: str) -> bool:
    return bool(ASKS.search(text)) and not ANSWERS.search(text)


def _begins_work(text: str) -> bool:
    return bool(OWN_WORK.search(text)) and not ANSWERS.search(text)


def _inline_headings(passages: Sequence[str]) -> list[str]:
    headings, current = [], ""
    for text in passages:
        if match := INLINE_HEADING.match(text):
            current = match[0]
        headings.append(current)
    # With no later heading to end it, "Background:" would take in the findings too.
    return headings if any(map(RESULT.search, headings)) else [""] * len(passages)
