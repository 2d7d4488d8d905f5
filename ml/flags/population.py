"""The story is about other people than the study was: by sex, age, country or subgroup."""

import re
from typing import NamedTuple

from ml.flags.kinds import POPULATION_MISMATCH
from ml.judging.records import CitedClaim, Flag
from ml.judging.roles import Role
from ml.lexicon import NEGATION, PEOPLE, words
from ml.stems import stems
from ml.study import describe, own_work


class Group(NamedTuple):
    # How a story or a paper names these people, and what else shows that a paper covers them.
    named: re.Pattern[str]
    covered: re.Pattern[str]
    years: tuple[int, int] | None = None


def _group(named: str, also: str = "", years: tuple[int, int] | None = None) -> Group:
    return Group(words(named), words(f"{named}|{also}" if also else named), years)


_YOUNG = r"p(?:a)?ediatric|childhood|school\w*|youths?|young|offspring|students"
SEXES = (
    _group(r"women|girls|mothers|females", r"woman|female|maternal|pregnan\w+|\w*menopaus\w+"),
    _group(r"men|boys|fathers|males", r"man|male|paternal|prostate"),
)
AGES = (
    _group(
        r"babies|infants|newborns",
        r"baby|infan\w+|neonat\w+|births?|newborn|f(?:o)?etal|child\w*|pregnan\w+|offspring",
        (0, 1),
    ),
    _group(
        r"children|kids|toddlers|schoolchildren|pupils",
        rf"child|boys|girls|infan\w+|adolescen\w+|bab(?:y|ies)|newborns?|neonat\w+|{_YOUNG}",
        (1, 15),
    ),
    _group(r"teen(?:s|agers?|age)?|adolescents", rf"adolescen\w+|pubert\w+|{_YOUNG}", (13, 17)),
    _group(
        r"(?:older|elderly)\ (?:people|adults|patients|(?:wo)?men)|the\ elderly|seniors|pensioners",
        r"old(?:er|est)?|elder\w*|\w+ing\ age|advanced\ age|age?ing"
        r"|geriatric|medicare|postmenopausal|dementia|nursing\ homes?",
        (60, 120),
    ),
    _group(r"adults", r"adult\w*|(?:wo)?men|patients|participants|people|individuals", (18, 120)),
)
_COUNTRIES = """America|Americans?|United\\ States|USA?|U\\.S\\.?|New\\ York|California|Medicare
    Britain|British|Britons|UK|United\\ Kingdom|England|English|Scotland|Scottish|Wales|London
    China|Chinese|Wuhan|Beijing|Shanghai|Hong\\ Kong|Hubei|Shenzhen Japan|Japanese Korean?s?
    India|Indians? Canada|Canadians? Australian?s? France|French Germany|Germans? Italy|Italians?
    Spain|Spanish Netherlands|Dutch Sweden|Swedish|Swedes Norway|Norwegians? Denmark|Danish|Danes
    Finland|Finnish|Finns Switzerland|Swiss Brazil|Brazilians? Mexico|Mexicans? Israel|Israelis?
    Iran|Iranians? Russian?s? Taiwan|Taiwanese Singapore Ireland|Irish"""
COUNTRIES = tuple(_group(f"(?-i:{names})") for names in re.split(r"(?<!\\)\s+", _COUNTRIES))
# "A French study" may only say where its authors work.
NAMES_AUTHORS = re.compile(r" (?:[\w-]+ )?(?:researchers|scientists|doctors|team|Journal|Medical)")
# A paper that says one of these covers every group of that kind.
BY_SEX = words(r"sexes|(?:by|for|and)\ (?:sex|gender)|(?:sex|gender)[ -](?:differences?|specific)")
BY_AGE = words(r"age[ -](?:groups|specific|related|dependent)|(?:all|across|by|with)\ ages?")
ABROAD = words(r"countries|international|global\w*|worldwide|Europe\w*|Asia\w*|multinational")
AGE_RANGE = words(
    r"""(?:aged?|ages)\W+(?:\w+\W+){0,2}?(?P<low>\d{1,2})(?:\.\d)?
      (?:\ ?(?:[-–]|to|and)\ ?(?P<high>\d{1,3}))?(?:\ years)?
      (?P<upward>\ (?:or|and)\ (?:older|over|above))?
    | (?P<from>\d{1,2})(?:\ ?(?:[-–]|to|and)\ ?(?P<to>\d{1,3}))?
      [ -]years?[ -](?:old|of\ age|[oa]\w+\ older)"""
)
SUBGROUP = words(
    rf"""(?:(?<!not\ )only\ (?:\w+\ )?(?:among|in|for)|confined\ to)
    \ (?P<who>(?:[\w-]+\ ){{0,3}}?(?:{PEOPLE}|those)
      (?:\ (?:with|who|aged|over|under)(?:\ [\w-]+){{1,6}})?)"""
)
NAMES_NO_GROUP = stems("people persons patients participants individuals subjects")
FOR_SOME = words("only|some|certain")


def population_mismatch(cited: CitedClaim) -> Flag | None:
    return _other_group(cited) or _subgroup_for_all(cited)


def _subgroup_for_all(cited: CitedClaim) -> Flag | None:
    """The closest finding holds "only among" some people, and the story has no word of them."""
    both = zip(cited.passages, cited.roles, strict=True)
    found = SUBGROUP.search(cited.nearest(text for text, role in both if role == Role.FINDING))
    if not found or NEGATION.search(cited.claim) or cited.assertion.find(FOR_SOME):
        return None
    who = stems(found["who"]) - NAMES_NO_GROUP
    if not who or who & stems(f"{cited.before} {cited.sentence} {cited.claim}"):
        return None
    return Flag.contrast(POPULATION_MISMATCH, cited.claim, "The paper says", found[0])


def _other_group(cited: CitedClaim) -> Flag | None:
    """Only where the paper never mentions the story's group, and names another of that kind."""
    paper = cited.paper
    whole = " ".join((paper.title, *paper.species, *cited.passages))
    own = " ".join(own_work(paper, cited.passages, cited.roles))
    for groups, compares_them in ((SEXES, BY_SEX), (AGES, BY_AGE), (COUNTRIES, ABROAD)):
        for group in () if compares_them.search(whole) else groups:
            said = cited.assertion.find(group.named)
            if not said or group.covered.search(whole) or _has_ages(whole, group):
                continue
            if groups is COUNTRIES and NAMES_AUTHORS.match(said.string, said.end()):
                continue
            others = (other.named.search(own) for other in groups)
            if other := next(filter(None, others), group.years and AGE_RANGE.search(own)):
                leading = "The paper says" if groups is COUNTRIES else "The study was of"
                who = describe(paper, cited.passages, cited.sections).population
                quoted = who if other[0] in who else other[0]
                return Flag.contrast(POPULATION_MISMATCH, said[0], leading, quoted)
    return None


def _has_ages(text: str, group: Group) -> bool:
    if not group.years:
        return False
    youngest, oldest = group.years
    for found in AGE_RANGE.finditer(text):
        low = int(found["low"] or found["from"])
        is_open = found["upward"] or found[0].endswith("older")
        if low <= oldest and (is_open or int(found["high"] or found["to"] or low) >= youngest):
            return True
    return False
