"""Words that name one study and give no way to it, such as “a study in The Lancet”."""

import re
from enum import Enum, auto
from typing import NamedTuple

from corpus.reading.works import YEAR

_STUDY = (
    r"(?:study|trial|paper|meta-analysis|analysis|review|survey|experiment|preprint|research"
    r"|report|article)\b(?! (?:professor|fellow|scientist|assistant|associate|team|group|firm))"
)
# These are research only when they are in a journal.
_ANY_DOCUMENT = ("report", "article")
# Those of them that are research whatever is said about them.
_SURE_STUDY = re.compile(
    r"study|meta-analysis|preprint|(?:clinical|randomi[sz]ed|controlled) trial"
)
_PROPER = r"[A-Z][\w&'’-]+(?: (?:(?:of|and|for|&) (?:the )?)?[A-Z][\w&'’-]+){0,7}"
_MENTION = re.compile(
    r"\b(?:(?P<determiner>(?i:an?|one|another|the|this|their|his|her))"
    r"(?: (?!(?:most|result|of|to|in|and|or|that|who|an?|the|for|with|is|was)\b)[\w-]+,?){0,4}?"
    rf" (?i:{_STUDY})|(?i:(?:new|recent|earlier|separate|{YEAR}) (?:study|research))\b"
    rf"|(?i:research|findings|results)(?=,? (?:were |was )?published )|^Study\b"
    rf"|(?P<people>(?i:researchers|scientists) (?:at|from) (?:the )?{_PROPER})"
    r"|(?P<writing>[Ww]riting)(?= in ))"
)
_PLACE = re.compile(
    r"(?:,? (?:(?:which |that )?(?:was|were|is) )?(?:\w+ly )?(?:published|appearing|reported)"
    r"(?: [\w,]+){0,5}?)?"
    rf" in (?:the (?:[\w-]+ )?journal |the )?(?P<name>{_PROPER})"
)
# Else “a study in China” would name a journal.
_LIKE_A_JOURNAL = re.compile(
    r"\b(?:[Jj]ournal|published|Lancet|Nature|Science|Cell|JAMA|BMJ|NEJM|PNAS|PL[Oo]S|BMC|Annals"
    r"|Archives|Proceedings|Frontiers|Letters|Reports|Reviews?|Medicine|Psychiatry|Pa?ediatrics"
    r"|Circulation|Nutrients|Nutrition|\w+ology)\b"
)
_PUBLISHED = re.compile(r"\b(?:published|journal|peer-reviewed)\b", re.IGNORECASE)
_FINDS = re.compile(
    r"\b(?:according to|found|finds?|show(?:s|ed|n)?|suggest(?:s|ed)?|report(?:s|ed)|conclude[sd]"
    r"|reveal(?:s|ed)|indicate[sd]|link(?:s|ed)|ties|tied|estimate[sd]|demonstrate[sd]|confirm(?:s|ed)"
    r"|discovered|observed|says|warn(?:s|ed)|claims)\b",
    re.IGNORECASE,
)
_UNDONE = re.compile(r"\b(?:will|would|plans? to|call(?:s|ed|ing)? for|is needed|under ?way)\b")
_OTHER = re.compile(
    r"\b(?:another|earlier|previous|prior|older|separate|different|second|third|later|similar)\b",
    re.IGNORECASE,
)


class Kind(Enum):
    # “An earlier study”: not the one that the story has been reporting.
    OTHER = auto()
    # “A 2019 trial”, “a study in The Lancet”.
    NAMED = auto()
    # “A new study”, which may be the one that is linked further down.
    INTRODUCED = auto()
    # “The study”, “researchers at Leeds”.
    KNOWN = auto()


class Mention(NamedTuple):
    start: int
    end: int
    kind: Kind
    journal: str
    year: int | None

    @property
    def goes_on(self) -> bool:
        """It speaks of a study that has been brought in already."""
        return self.kind is Kind.KNOWN


def find_mention(text: str) -> Mention | None:
    """The first study that the sentence credits with a finding, or says was published."""
    is_published = _PUBLISHED.search(text)
    if not (is_published or _FINDS.search(text) or _LIKE_A_JOURNAL.search(text)):
        return None
    for found in _MENTION.finditer(text):
        place = None if found["people"] else _PLACE.match(text, found.end())
        journal = place["name"] if place and _LIKE_A_JOURNAL.search(place[0]) else ""
        start, end = found.start(), place.end() if place and journal else found.end()
        year = re.search(rf"\b{YEAR}\b", text[start : end + 10])
        is_undone = _UNDONE.search(text, max(start - 20, 0), end + 12)
        if (journal or _is_research(found, has_year=bool(year))) and not is_undone:
            kind = _kind(found, is_named=bool(journal or year))
            return Mention(start, end, kind, journal, int(year[0]) if year else None)
    return None


def _is_research(found: re.Match[str], *, has_year: bool) -> bool:
    """Whether words that name no journal are about a study all the same."""
    text, words = found.string, found[0].lower()
    is_published = bool(_PUBLISHED.search(text))
    if found["writing"] or words.endswith(_ANY_DOCUMENT):
        return False
    if not (is_published or _FINDS.search(text)):
        return False
    is_placed = is_published or has_year or re.search(r"(?i)research|scien", text)
    return bool(is_placed or _SURE_STUDY.search(words) or not found["determiner"])


def _kind(found: re.Match[str], *, is_named: bool) -> Kind:
    if (
        found["people"]
        or found["writing"]
        or re.match(r"(?i)(the|this|their|his|her|findings|results)\b", found[0])
    ):
        return Kind.KNOWN
    if _OTHER.search(found[0]):
        return Kind.OTHER
    return Kind.NAMED if is_named else Kind.INTRODUCED
