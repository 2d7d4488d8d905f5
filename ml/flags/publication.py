"""What is known of the paper as a publication: its notices, its peer review and its design."""

import re

from ml.flags.kinds import DOUBTFUL_REFERENCE, PREPRINT, RETRACTED
from ml.judging.records import CitedClaim, Flag
from ml.papers import PaperFacts

# For each notice: how a title or an abstract announces it, its publication type, and the warning.
NOTICES = {
    "retracted": (
        r"""^\W*(?:retracted|withdrawn)(?:\ (?:article|paper))?\s*[:\])]
          | ^\W*(?-i:RETRACTED|WITHDRAWN)\b | [\[(]retracted(?:\ article)?\b[^\])]*[\])]
          | ^\W*(?:notice\ of\ retraction|retraction(?:\ not(?:e|ice))?(?:\ to)?)\s*:
          | \bthis\ (?:article|paper|manuscript|preprint)\ (?:has\ been|was)
            \ (?:retracted|withdrawn)
        """,
        "retracted publication",
        "The paper has been retracted.",
    ),
    "concern": (
        r"^\W*(?:editorial\ )?expression\ of\ concern\b",
        "expression of concern",
        "The journal has published an expression of concern about the paper.",
    ),
}
PREPRINT_SERVER = re.compile(
    r"\b(?:\w+rxiv|research ?square|ssrn|preprints?(?:\.org)?|authorea)\b", re.I
)
PREPRINT_DOI = re.compile(
    # Cold Spring Harbor's journals share bioRxiv's prefix, but their names start with a letter.
    r"10\.(?:1101/\d|64898/|48550/|21203/|20944/|2139/ssrn|26434/|3123[45]/|3122[1-4]/|31219/"
    r"|32942/|36227/|22541/|1002/essoar|2196/preprints|7287/peerj\.preprints|5194/egusphere-\d)",
    re.IGNORECASE,
)
SAYS_PREPRINT = re.compile(
    r"""^\W*preprint\s*[:\])] | [\[(]preprint[\])] | \bthis\ (?:\w+\ is\ a\ |is\ a\ )?preprint\b
      | \bthis\ (?:article|paper|manuscript|study|work)\ (?:has|is|was)\ not\ (?:yet\ )?(?:been\ )?
        (?:peer.reviewed|certified\ by\ peer\ review)""",
    re.IGNORECASE | re.VERBOSE,
)
# A protocol may also be a treatment's, as in "a protocol for weaning: a randomised trial".
PROTOCOL_TITLE = re.compile(
    r"""(?:^|(?<=[:.?–—-]\ ))(?:(?:an?|the)\ )?(?:
        (?:study|trial)\ protocol(?=$|[.:]|\ (?:for|of)\b)
      | protocol\ (?:for|of)\ (?:an?|the)\ [^:.]{0,80}?\b(?:trial|study|review)\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# The most telling comes first: a meta-analysis is a review as well.
STUDY_TYPES = {
    "meta-analysis": r"meta.analysis",
    "systematic review": r"systematic.review",
    "trial protocol": r"protocol",
    "randomised trial": r"randomi[sz]ed",
    "clinical trial": r"clinical.trial",
    "observational study": r"observational|cohort|case.control|cross.sectional|twin.study",
    "case report": r"case.reports?",
    "guideline": r"guideline|consensus",
    "review": r"^(?:scoping |narrative )?review",
    "editorial or letter": r"^(?:editorial|comment|letter)",
}


def retracted(cited: CitedClaim) -> Flag | None:
    paper = cited.paper
    types = {name.casefold() for name in paper.publication_types}
    for notice, (announcement, publication_type, detail) in NOTICES.items():
        if paper.is_reinstated and paper.notice != notice:
            continue
        if paper.notice == notice or publication_type in types:
            return Flag(RETRACTED, detail, cited.claim, publication_type.capitalize())
        if words := _said(re.compile(announcement, re.IGNORECASE | re.VERBOSE), cited):
            return Flag(RETRACTED, detail, cited.claim, words)
    return None


def preprint(cited: CitedClaim) -> Flag | None:
    paper = cited.paper
    if PREPRINT_SERVER.search(paper.journal):
        words = paper.journal
    elif PREPRINT_DOI.search(paper.doi):
        words = paper.doi
    elif paper.is_preprint or "preprint" in map(str.casefold, paper.publication_types):
        words = "Preprint"
    else:
        words = _said(SAYS_PREPRINT, cited)
    detail = "The paper is a preprint: it has not been peer reviewed."
    return Flag(PREPRINT, detail, cited.claim, words) if words else None


def record_flags(claim: str, paper: PaperFacts) -> list[Flag]:
    """The flags that need no abstract either."""
    cited = CitedClaim(claim, (), paper=paper)
    return [flag for rule in (retracted, preprint) if (flag := rule(cited))]


def doubtful_reference(reference: str, found: str, has_paper: bool) -> Flag:
    """`found` is the paper that the reference's link leads to, or else what a search gave."""
    detail = (
        "The reference’s link leads to a paper with another title."
        if has_paper
        else "No paper on record matches this reference. Books and reports often have no record."
    )
    return Flag(DOUBTFUL_REFERENCE, detail, reference, found)


def study_type(paper: PaperFacts) -> str:
    """The design that the record's publication types name, or nothing."""
    for name, pattern in STUDY_TYPES.items():
        if any(re.search(pattern, kind, re.IGNORECASE) for kind in paper.publication_types):
            return name
    return ""


def protocol_words(paper: PaperFacts) -> str:
    """The words by which its title or its record calls the paper a study's protocol, if any."""
    if found := PROTOCOL_TITLE.search(paper.title):
        return found[0]
    return next((kind for kind in paper.publication_types if "protocol" in kind.lower()), "")


def _said(pattern: re.Pattern[str], cited: CitedClaim) -> str:
    return next((text for text in (cited.paper.title, *cited.passages) if pattern.search(text)), "")
