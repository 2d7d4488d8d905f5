"""What a news sentence asserts about its claim: the span, with the words that govern it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from ml.lexicon import LAB_ANIMALS, NEGATION, PEOPLE, words
from ml.records import Span
from ml.stems import stems

REPORTING = r"""(?:f[io]u?nd(?:s|ing)?|show(?:s|ed|n|ing)?|sa(?:ys?|id)|wr[io]te|writes|saw|told
    |(?:report|suggest|reveal|confirm|discover|demonstrat|indicat|conclud|estimat|not|explain|warn
    |observ|claim|argu|calculat|propos|believ|determin|stat)(?:e|es|s|ed|ing)?
    |point(?:s|ed)?\ out)"""
RESEARCH = r"""stud(?:y|ies)|research(?:ers?)?|scientists?|trials?|reviews?|analys[ie]s|papers?
    |authors?|surveys?|experiments?|colleagues|investigators|records|modell?ers"""
SOURCE = rf"""(?:{RESEARCH}|reports?|team|data|results|findings|evidence|doctors|experts|estimates
    |they|he|she)"""
ATTRIBUTION = words(
    rf"""{RESEARCH} | according\ to | published | writing\ in | {SOURCE}\b.{{0,200}}\b{REPORTING}
    | {REPORTING}\ that | ^\W*{REPORTING}"""
)
# An attribution that was left inside the claim, as when the claim is the whole sentence.
OPENING = words(rf"^[^;]{{0,200}}?\b{SOURCE}\b[^;]{{0,160}}?\b{REPORTING}\ that(?=\ \S+\ \S+\ \S)")
CLOSING = re.compile(
    rf""",\W+(?:according\ to\ [^;]{{1,120}}
      | (?:[\w'’-]+\ ){{0,5}}{SOURCE}\ (?:[\w'’-]+\ ){{0,5}}{REPORTING})\W*$""",
    re.IGNORECASE | re.VERBOSE,
)
DENIAL = words(
    rf"""fail(?:s|ed)?\ to | unable\ to | (?:no|little|scant|insufficient|without|lack\ of)
    \ (?:\w+\ )?(?:evidence|proof|signs?|support|data|indication|reason)
    | (?:not|never|\w+n['’]t|cannot|nor)\ (?:\w+\ ){{0,2}}?
      (?:{REPORTING}|pro(?:of|ve[dn]?)|support\w*|establish\w*|mean|true|clear|tell|know\w*
      |the\ case)
    | (?:myth|false|untrue|misconception|unlikely|doubt\w*|refut\w+|disprov\w+|debunk\w*
    |den(?:y|ie[sd])
      | rul(?:e[sd]?|ing)\ out|reject\w*|contradict\w*|disput\w+|wrong(?:ly)?|mistaken\w*
      |overturn\w*)
    | no\ (?:\w+\ )?{SOURCE} | whether"""
)
CLAUSE_BREAK = re.compile(
    r";|(?:,|\s[—–-]+)\s*(?:but|and|yet|while|whereas|although|though|so)\s|\bbut\s", re.IGNORECASE
)
# A comma inside a number parts nothing.
PART = re.compile(r"(?:[^,:—]|(?<=\d),(?=\d))+")
SETS_SCOPE = words(
    r"""^\W*(?:(?:but\ )?only|even|among(?:st)?|in|for|across|after|over|within|during|at
    |with(?:out)?
    | when|if|unless|compared|relative|per|by|on|than|of|to|from|under|before|once)"""
)
# An opening such as "For dessert," is colour, unless it says who, how much or on what condition.
RESTRICTS = words(
    rf"""^\W*(?:only|even|among(?:st)?|across|after|within|during|with(?:out)?|when|if|unless
    |compared|relative|once) | {PEOPLE} | {LAB_ANIMALS} | those | anyone | \w*\d\w* | ages?
    | (?:year|month|week|day|hour|dose|cell|case|group|region|area)s? | countries"""
)
EMPTY_PHRASE = words(
    r"""^\W*(?:in\ (?:fact|addition|particular|short|contrast|turn|general|other\ words
    |(?-i:[A-Z\d]))
    | for\ (?:example|instance|one|starters)|after\ all|at\ the\ same|on\ the\ other|by\ contrast
    | of\ course|to\ date|on\ (?:top|\w+day)|even\ so|(?:at|of|from)\ (?:the\ )?(?-i:[A-Z]))\w*"""
)
CONNECTIVES = words(
    r"""^\W*(?:(?:and|but|so|yet|also|still|now|then|plus|however|that|because|since|as|a|an|the
    | its?|there|is|are|was|were|true|known|clear)\b\W*)+$"""
)
STUDIED = words(
    rf"""(?:among|in|of|for|on|involving|with|covering|followed|studying|tested|surveyed)
    \ (?P<who>(?:(?!{SOURCE}\b|(?:in|of|among|on)\b)[\w,'’-]+\ ){{0,5}}?
      (?:{PEOPLE}|{LAB_ANIMALS}|recipients)
      (?:\ (?:with|aged?|who|over|under)(?:\ (?!{REPORTING}\b|ha(?:s|ve|d)\b)[\w'’-]+){{1,6}})?)"""
)
LEANS_ON_BEFORE = words(
    r"""^\W*(?:(?:but|and|also|however|yet|still),?\ )?(?:its?(?!\ (?:is|was)\ \w+\ (?:that|to))
    | they|their|this|these|that|those(?!\ (?:who|with|given|on|in)\b)|such|both(?!\ \w+\ and)|he
    |she
    | doing\ so|the\ (?:same|latter|former|effects?|benefits?|links?|associations?|gap|difference
      |treatment|drug|therapy|method|approach|technique|operation|procedure|supplements?|diet
      |program(?:me)?|intervention|vaccine|pills?|compound|test)(?!\ (?:of|between)\b))
    | (?:this|these|such)(?!\ (?:stud|year|week|month|research|paper|trial))\ \w+
    | (?:taking|given|took|using|used)\ (?:it|them) | ^\w+ing\ (?:its?|them|their)"""
)
# "The study found that" names no subject of its own, whichever study it is.
BY_RESEARCH = words(
    rf"(?:the|this|these|that|its)\ (?:\w+\ )?(?:{RESEARCH})(?:\ (?:\w+\ )?{REPORTING}(?:\ that)?)?"
)
CLAUSE = words(rf"(?<=\w\ )that | and | but | because | when | {REPORTING}")
POINTS_BACK = words(
    r"""it(?!\ (?:is|was)\ \w+\ (?:that|to)) | them | ones | neither | likewise | instead | too\W*$
    | the\ (?:same|opposite|reverse|latter|former|others?|rest)
    | (?:so|as)\ (?:did|does|do|w[ae]\w+)
    | the\ (?:drug|treatment|therapy|vaccine|supplements?|pills?|diet|compound|condition|disease
      |effects?|benefits?)(?!\ (?:of|between)\b)"""
)
DEFINITE = re.compile(r"\W*the ((?:[\w-]+ ){0,1}[\w-]+)", re.IGNORECASE)


@dataclass(frozen=True)
class Assertion:
    """Every piece is quoted from the sentence, so that its words can be marked there."""

    claim: str
    # Words before the claim that deny it, restrict it or complete it; and likewise after it.
    lead: str = ""
    tail: str = ""
    # Who was studied, where only an attribution says so.
    studied: str = ""
    # Attributions, which may also state the study's design and size, or hedge.
    sources: tuple[str, ...] = ()
    # The sentence before, if the claim does not stand without it.
    before: str = ""

    @property
    def statement(self) -> str:
        """What the evidence has to bear out."""
        scope = f"In {self.studied}, " if self.studied else ""
        text = f"{scope}{self.lead}{self.claim}{self.tail}".strip(" ,.:")
        return f"{text[:1].upper()}{text[1:]}." if text[:2].islower() else f"{text}."

    @property
    def pieces(self) -> tuple[str, ...]:
        """All that the sentence says of the claim or of its study."""
        return tuple(filter(None, (self.claim, self.lead, self.tail, *self.sources)))

    def quote(self, span: Span) -> str:
        """Those words of the statement, or as many of them as stand together in the sentence."""
        said = self.statement[span[0] : span[1]].lower()
        quotes = []
        for piece in (f"{self.lead}{self.claim}{self.tail}", self.studied):
            run = SequenceMatcher(None, said, piece.lower(), autojunk=False).find_longest_match()
            quotes.append(piece[run.b : run.b + run.size].strip(" ,"))
        return max(quotes, key=len) or self.claim

    def find(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return next(filter(None, map(pattern.search, self.pieces)), None)

    @property
    def is_denied(self) -> bool:
        return bool(DENIAL.search(self.lead))


def assertion_of(claim: str, sentence: str = "", before: str = "") -> Assertion:
    """1. Find the claim in its sentence, and leave out the clauses beside it.
    2. Set attributions aside, keeping whom they say was studied.
    3. Keep what denies, restricts or completes the claim.
    """
    claim = claim.strip()
    start, end = _place(claim, sentence) or (0, 0)
    ahead, behind = (sentence[:start], sentence[end:]) if end else ("", "")
    if len(NEGATION.findall(sentence[start:end])) > len(NEGATION.findall(claim)):
        claim = sentence[start:end]  # Its fragments left out a "not".
    if (opening := OPENING.match(claim)) and not DENIAL.search(opening[0]):
        ahead, claim = ahead + opening[0], claim[opening.end() :].lstrip(" ,")
    if (closing := CLOSING.search(claim)) and not DENIAL.search(closing[0]):
        claim, behind = claim[: closing.start()], closing[0] + behind
    sources: list[str] = []
    lead = "".join(_lead(CLAUSE_BREAK.split(ahead)[-1], sources))
    tail = "".join(_tail(behind, sources))
    studied = STUDIED.search(", ".join(sources))
    leans = LEANS_ON_BEFORE.search(lead) or _leans(claim, before)
    who = studied["who"] if studied else ""
    return Assertion(claim, lead, tail, who, tuple(sources), before if leans else "")


def refers_back(sentence: str, before: str) -> bool:
    """Whether any part of it may take its meaning from what comes before. It errs towards yes."""
    is_fragment = sentence[:1].islower() or not any(stop in sentence for stop in ".!?")
    if is_fragment or before.endswith((":", "?")):
        return True
    said = BY_RESEARCH.sub(",", sentence)
    clauses = [clause for part in PART.findall(said) for clause in CLAUSE.split(part)]
    return bool(POINTS_BACK.search(said)) or any(_leans(it.strip(), before) for it in clauses)


def _leans(claim: str, before: str) -> bool:
    """By a pronoun, or as "The vitamins…" does on a sentence that names them."""
    definite = DEFINITE.match(claim)
    return bool(LEANS_ON_BEFORE.search(claim) or (definite and stems(definite[1]) & stems(before)))


def _place(claim: str, sentence: str) -> Span | None:
    """From the start of the claim's first fragment to the end of its last."""
    if (start := sentence.find(claim)) >= 0:
        return start, start + len(claim)
    own, whole = re.findall(r"\w+", claim), list(re.finditer(r"\w+", sentence))
    runs = SequenceMatcher(None, own, [word[0] for word in whole], autojunk=False)
    *found, _ = runs.get_matching_blocks()
    if not found or sum(run.size for run in found) < len(own):
        return None
    return whole[found[0].b].start(), whole[found[-1].b + found[-1].size - 1].end()


def _lead(text: str, sources: list[str]) -> Iterator[str]:
    parts = list(PART.finditer(text))
    for part in parts:
        if DENIAL.search(part[0]) and (part is parts[-1] or not text[part.end() :].strip(" ,:")):
            yield text[part.start() :].lstrip()
            return
        if ATTRIBUTION.search(part[0]):
            sources.append(part[0].strip())
        elif part.end() == len(text):
            if part[0].strip(" \"'“‘") and not CONNECTIVES.match(part[0]):
                yield part[0].lstrip()
        elif _sets_scope(part[0]) and RESTRICTS.search(part[0]):
            yield f"{part[0].strip()}, "


def _tail(text: str, sources: list[str]) -> Iterator[str]:
    for part in PART.finditer(re.split(r"[(\[;]", text)[0].rstrip(" .\"'”’")):
        if DENIAL.search(part[0]) and len(part[0].split()) < 9:
            yield f"{',' if part.start() else ''}{part[0]}"
        elif ATTRIBUTION.search(part[0]):
            sources.append(part[0].strip())
        elif _sets_scope(part[0]) and not sources[1:]:
            yield f"{',' if part.start() else ''}{part[0].rstrip()}"
        elif part[0].strip(" \"'”’"):
            return


def _sets_scope(part: str) -> bool:
    return bool(SETS_SCOPE.match(part)) and not EMPTY_PHRASE.match(part)
