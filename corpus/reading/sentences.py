"""Sentence boundaries, as offsets. A citation after the full stop stays with its sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corpus import limits

Span = tuple[int, int]

NUMBERS = r"\d{1,3}(?: ?[,;–-] ?\d{1,3}){0,30}"
_CITATION = (
    rf"\s{{0,2}}(?:\[ ?{NUMBERS} ?\]|\( ?{NUMBERS} ?\)(?! [a-z])"
    r"|[(\[<]?https?://\S{1,1000}+|\((?i:source|ref|link|study)\))"
    r"|[⁰¹²³⁴⁵⁶⁷⁸⁹]+"
)
_ENDING = re.compile(
    r"(?P<stop>(?<![.!?…])[.!?…]+)(?P<closers>(?:[\"'”’»)\]]| ''){0,4})"
    # A number glued to the stop is a footnote that lost its superscript in a paste.
    rf"(?P<citations>(?:(?<=[a-z)”]{{2}}\.){NUMBERS})?(?>(?:,?(?:{_CITATION})){{0,30}})\.?)"
    r"(?=\s)"
)
_NEXT_WORD = re.compile(r"\s+((?:[\"'“‘«(\[¿¡•*—–-]|`` ?)*\s?)(\S{1,30})")
_LAST_WORD = re.compile(r"[\w.&/°]*$")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\u2029")
_ASIDE = re.compile(r"\([^()]{1,200}\)|\[[^\[\]]{1,200}\]")

_NEVER_FINAL = re.compile(
    r"Mr|Mrs|Ms|Mx|Drs?|Profs?|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt|Rev|Hon|Pres|Assoc|Mt|Ft|St"
    r"|(?i:vs|v|cf|e\.g|i\.e|eg|ie|viz|approx|incl|figs?|eqs?)"
)
_BEFORE_NUMBERS = re.compile(
    r"(?i:nos?|vols?|pp?|ca|refs?|ch|sec|art|est|suppl|ver|tab|min|max)"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec"
)
_SOMETIMES_FINAL = re.compile(
    r"[A-Z]|(?:[A-Za-z]{1,2}\.){1,4}[A-Za-z]|al|etc|Inc|Ltd|Co|Corp|Jr|Sr|Bros|Dept|Univ|Ave|spp?"
    r"|Am|Engl|Br|Eur|Int|Natl|Acad|Proc|Clin|Med|Sci|Res|Biol|Chem|Nutr|Psychol|Epidemiol|Environ"
    r"|Calif|Mass|Fla|Conn|Colo|Ariz|Mich|Minn|Tenn|Ore|Va|Pa|Md|Ga"
)
# After “the U.S.” a capital proves nothing, unless the word is one that names do not start with.
_OPENER = re.compile(
    r"(?:The|This|That|These|Those|There|Then|They|Their|It|Its|We|Our|You|Your|He|She|His|Her|I"
    r"|An?|In|On|At|As|If|Of|To|For|From|With|By|But|And|Yet|So|However|Here|When|While|What|Why"
    r"|How|Although|After|Among|Because|Since|Despite|Both|Each|All|Some|Many|Most|More|One|Other"
    r"|Another|Such|No|Not|Now|Still|Thus|Also|Moreover|Furthermore|Additionally|Finally|According"
    r"|Researchers|Studies|People|Patients|Results|[A-Z]{4,}:)(?![\w.])"
)
# A place after “in the”, a time and a firm often close a sentence.
_OFTEN_FINAL = re.compile(
    r"(?:\b(?:in|across|throughout|outside|within|around|from|to|of|for|than|and|or|like|as) the "
    r"(?:U\.[SKN]|E\.U|U\.S\.A|U\.A\.E)|, D\.C|\d ?[ap]\.m|\w,? (?:Inc|Ltd|Corp))$"
)
# What goes on from one of those: a name of several words, an acronym, or one of these words.
_NAME_GOES_ON = re.compile(
    r"\s+(?:[^A-Z]|[A-Z]{2}|[\w'’.-]+ (?:(?:and|of|for|on|&) (?:the )?)?[A-Z]"
    r"|(?:Senate|Congress|House|Parliament|Government|Cabinet|Treasury|Army|Navy|Marines|Military"
    r"|Embassy|Capitol|Census|Constitution|Biobank|Commission|Council|President|Open|Midwest|Arctic"
    r"|(?:North|South)(?:east|west)?|East|West|Pacific|Atlantic|Medicare|Medicaid|Hispanic|Latino"
    r"|Black|White|Asian|African|Muslim|Jewish|Eastern|Central|Mountain|[A-Z][a-z]{2,5}day)\b)"
)
_NAMES_BY_LETTER = re.compile(
    r"(?i:vitamins?|hepatitis|type|group|class|phase|stage|influenza|protein|factor|degrees?) $"
)


def split_sentences(text: str, unbroken: Sequence[Span] = ()) -> list[Span]:
    """The span of each sentence, without the space around it. None ends inside `unbroken`."""
    locked = bytearray(len(text) + 1)
    for start, end in unbroken:
        locked[start + 1 : end] = b"\1" * (end - start - 1)
    in_aside = bytearray(len(text) + 1)
    for aside in _ASIDE.finditer(text):
        # Brackets that hold whole sentences are split like any other text.
        if not re.search(r"[a-z]{2}[.!?][\"”]?.$", aside[0]):
            in_aside[aside.start() + 1 : aside.end()] = b"\1" * (len(aside[0]) - 1)

    ends = {blank.start() for blank in _BLANK_LINE.finditer(text)}
    ends.update(
        ending.end()
        for ending in _ENDING.finditer(text)
        if not in_aside[ending.end()] and _ends_sentence(text, ending)
    )
    cuts = [0, *sorted(end for end in ends if not locked[end]), len(text)]
    spans = (piece for span in pairwise(cuts) for piece in _shortened(text, span, locked))
    return [span for span in (trimmed(text, *span) for span in spans) if span[0] < span[1]]


def trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def _ends_sentence(text: str, ending: re.Match[str]) -> bool:
    following = _NEXT_WORD.match(text, ending.end())
    if following is None:
        return False
    opening, word = following.groups()
    # mRNA, p53 and β-blockers open sentences in lower case.
    is_term = bool(re.match(r"[a-z]{1,5}-?[A-Z]|[a-z]{1,3}\d|[α-ω]", word))
    if not (is_term or (word[0].isalnum() and not word[0].islower()) or word[0] in "$£€#@©"):
        return False
    if ending["stop"] != ".":
        return word[0].isupper() or not ending["closers"]

    before = text[max(0, ending.start() - 40) : ending.start()]
    last = _LAST_WORD.search(before)
    assert last
    if ending["closers"]:
        return not (_SOMETIMES_FINAL.fullmatch(last[0]) and not _OPENER.match(word))
    if _NEVER_FINAL.fullmatch(last[0]):
        return False
    if _BEFORE_NUMBERS.fullmatch(last[0]) and word[0].isdigit():
        return False
    if _SOMETIMES_FINAL.fullmatch(last[0]):
        if len(last[0]) == 1 and _NAMES_BY_LETTER.search(before[:-1]):
            return True
        is_final = (last[0] == "etc" and word[0].isupper()) or (
            _OFTEN_FINAL.search(before) and not _NAME_GOES_ON.match(text, ending.end())
        )
        return bool(is_final or _OPENER.match(word)) and "(" not in opening
    is_list_number = re.search(r"(^|\n|: |([a-z]{4}|\b[a-z]{2,3})\. )\s*\d{1,2}$", before)
    return not is_list_number


def _shortened(text: str, span: Span, locked: bytearray) -> Iterator[Span]:
    """Cut text that runs on with no full stop, at a space where there is one."""
    start, end = span
    while end - start > limits.MAX_SENTENCE_CHARACTERS:
        limit = start + limits.MAX_SENTENCE_CHARACTERS
        spaces = (at for at in range(limit, start, -1) if text[at].isspace() and not locked[at])
        cut = next(spaces, limit)
        yield start, cut
        start = cut
    yield start, end
