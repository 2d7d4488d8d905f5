"""What a reference says of the work that it cites: its authors, year, title and place."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from corpus.reading.names import AND, INITIALS, NAME, OTHERS, name_parts

YEAR = r"(?:1[89]|20)\d\d"

_FAMILY = rf"{NAME}(?: {NAME}){{0,2}}"
_IN_FULL = rf"{NAME}(?: (?:{INITIALS}|{NAME})){{1,4}}"
_NEXT = rf"(?:{AND}|[,;] (?:(?:\. ?\. ?\.|…) ?(?:& )?)?)"
_GIVEN = rf"{NAME}(?: (?:{INITIALS}|{NAME})){{0,2}}"
# The ways of writing the first author, and those after it.
_STYLES = [
    (rf"{_FAMILY},? {INITIALS}(?:,? (?:Jr|Sr|2nd|3rd)\b)?",) * 2,
    (rf"{INITIALS} {_FAMILY}",) * 2,
    (_IN_FULL, _IN_FULL),
    (rf"{_FAMILY}, {_GIVEN}", _IN_FULL),
    (NAME, NAME),
]
_AUTHORS = [
    re.compile(
        rf"(?P<first>{first})(?:{_NEXT}{later}){{0,200}}"
        rf"(?:{OTHERS}[.,:;]? ?|[.:] |(?<=\.),? |,? (?=[(“\"‘]|{YEAR})|\.?$)"
    )
    for first, later in _STYLES
]
_OPENING = re.compile(r"(?i:(?:journal )?references?|sources?|more information|citation) ?: |See ")
_DATE = re.compile(rf"\({YEAR}[a-z]?(?:,[^()]{{1,30}})?\)[.,:]? ?|{YEAR}[a-z]?(?:[.,:] |\.?$)")
_QUOTED = re.compile(
    r"[“\"](.{10,400}?)[,.]?[”\"]|‘(.{10,400}?)[,.]?’(?!\w)|(?<!\w)'(.{10,400}?)',"
)
_TITLE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\bvs)(?<!\bSt)\.(?: |$)|(?<=[?!]) |$"
    # Some styles put only a comma between the title and the journal.
    rf"|, (?=[A-Z][^,.]{{2,80}}[, ] ?\(?{YEAR}\b)"
)
_JOURNAL = r"(?P<journal>[A-Z][\w&-]*(?:\.? (?:[A-Z][\w&-]*|of|the|and|&)){0,8})[.,]? "
_VOLUME = r"(?P<volume>\d{1,4}) ?(?:\([^()]{1,20}\))?[:,] ?(?:pp?\. ?)?(?P<page>[A-Za-z]?\d+)"
_PLACE = re.compile(rf"{_JOURNAL}(?:\(?{YEAR}\)?[^;]{{0,10}}[;,] ?)?{_VOLUME}")
_ADDRESS = re.compile(r"https?://\S+|www\.\S+|\b10\.\d{4,9}/\S+|(?i:pmid):? ?\d+")
_CITED_YEAR = re.compile(rf"[(,.] ?{YEAR}[a-z]?(?:[).;,]|$)|{YEAR}; ?\d")
_NO_WORK = re.compile(
    r"\b(?:interview(?:ed)? (?:with|by|on)|personal communication|e-?mail (?:to|from))\b", re.I
)
_BARE = re.compile(
    rf"(?P<names>[^\d.]{{2,200}}?)(?P<others>{OTHERS})?,? "
    rf"\(?(?P<year>{YEAR})(?P<letter>[a-z]?)\)?\.?"
)
_BODY = re.compile(
    r"\b(?:[A-Z]{2,}|Organi[sz]ation|Institutes?|Agency|Association|Society|Council|Office|Ministry"
    r"|Department|Cent(?:er|re)s?|Foundation|University|Service|Commission|Nations|Bank|Panel)\b"
)


class Place(NamedTuple):
    journal: str
    volume: str
    page: str


@dataclass(frozen=True)
class Work:
    """Whatever could not be made out is empty."""

    text: str
    # The authors as they are written, and the first of them.
    authors: str = ""
    first_author: str = ""
    year: int | None = None
    # It tells apart one author's works of one year, as in 2020b.
    letter: str = ""
    title: str = ""
    # Only where the reference gives it instead of a title.
    place: Place | None = None
    # It is no more than authors and a year, as in “Lee et al., 2020”.
    is_bare: bool = False

    @property
    def words(self) -> str:
        """Its text with no addresses or identifiers."""
        return " ".join(_ADDRESS.sub(" ", self.text).split())

    @property
    def is_full(self) -> bool:
        """Whether it is a whole reference, which a footnote that makes a remark is not."""
        if self.is_bare or _NO_WORK.search(self.text):
            return False
        if self.place or (self.title and (self.year or self.has_others)):
            return True
        return bool(_CITED_YEAR.search(self.words)) and len(self.words.split()) > 4

    @property
    def has_others(self) -> bool:
        return bool(re.search(OTHERS, self.authors))

    @property
    def names(self) -> list[str]:
        """Of a bare reference, each author's family name."""
        return re.split(rf"{AND}|, ", re.sub(OTHERS, "", self.authors))

    @property
    def is_by_organisation(self) -> bool:
        return self.is_bare and not self.has_others and bool(_BODY.search(self.authors))

    @property
    def acronym(self) -> str:
        """As “WHO” stands for the author “World Health Organization”."""
        return "".join(name_parts("".join(re.findall(r"\b[A-Z]", self.first_author))))


@lru_cache(maxsize=1024)
def read_work(text: str) -> Work:
    words = Work(text).words
    if opening := _OPENING.match(words):
        words = words[opening.end() :]
    if bare := _bare_work(text, words):
        return bare
    found = next(filter(None, (style.match(words) for style in _AUTHORS)), None)
    rest = words[found.end() :] if found else words
    date = _DATE.match(rest)
    rest = rest[date.end() :] if date else rest
    place = _place(rest)
    title = "" if place else _title(rest, follows_authors=bool(found))
    # A title may hold a year of its own.
    year = re.search(rf"\b({YEAR})([a-z]?)\b", date[0] if date else rest.replace(title, "", 1))
    return Work(
        text,
        authors=found[0].rstrip(" ,:;") if found else "",
        first_author=found["first"] if found else "",
        year=int(year[1]) if year else None,
        letter=year[2] if year else "",
        title=title,
        place=place,
    )


def _bare_work(text: str, words: str) -> Work | None:
    found = _BARE.fullmatch(words)
    if found is None or re.search(r"\b[a-z]{4}", re.sub(r"\w[\w'’-]*?[A-Z]|della", "", found[1])):
        return None
    return Work(
        text,
        authors=found["names"] + (found["others"] or ""),
        first_author=re.split(rf"{AND}|, ", found["names"])[0],
        year=int(found["year"]),
        letter=found["letter"],
        is_bare=True,
    )


def _place(rest: str) -> Place | None:
    if not (found := _PLACE.match(rest)):
        return None
    # One full stop among several words ends a title. An abbreviated journal has many.
    stops, gaps = found["journal"].count("."), found["journal"].count(" ")
    return Place(**found.groupdict()) if not stops or 2 * stops > gaps else None


def _title(rest: str, *, follows_authors: bool) -> str:
    if quoted := _QUOTED.match(rest) if follows_authors else _QUOTED.search(rest):
        return next(filter(None, quoted.groups()))
    end = _TITLE_END.search(rest)
    assert end
    title = rest[: end.start()]
    opens_as_title = not title.partition(" ")[0].islower()
    return title if follows_authors and opens_as_title and " " in title else ""
