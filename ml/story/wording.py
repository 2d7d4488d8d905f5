"""What a sentence's words say of its part in a story: a finding, background, advice or a quote."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from ml.lexicon import LAB_ANIMALS, PEOPLE, words
from ml.story.records import Line
from ml.story.topics import content_of, names_in
from ml.story.weights import Features, fitted_weights, log_odds

_WORD = r"[\w'’,.-]+\ "
_STUDY = r"""(?:study|research|paper|trial|(?:meta-?)?analysis|review|survey|report
    |investigation|preprint|poll)"""
_RESULTS = r"""(?:findings?|results|data|work|experiments?|analyses|simulations?|model(?:l?ing|s)?
    |discovery|observations|measurements|calculations|tests|scans|trials|studies|evidence)"""
_WORKERS = r"""(?:researchers|scientists|(?:co-?)?authors|team|investigators|colleagues|academics
    |co-?workers|collaborators|\w+ologists|astronomers|physicists|chemists|geneticists
    |neuroscientists|economists|(?:(?<=the\ )|(?<=his\ )|(?<=her\ ))(?:doctors|physicians))"""
_FINDS = r"""(?:f[io]u?nds?|show(?:s|ed|n)?|saw|learn(?:ed|t)|identified|detected|noticed|linked
    |(?:suggest|reveal|confirm|discover|demonstrat|indicat|conclud|estimat|observ|calculat|determin
    |uncover|predict)(?:e|es|s|ed)?)"""
_DOES = r"""(?:analy[sz]|assess|assign|ask|check|collect|combin|compar|divid|enroll|evaluat|examin
    |follow|gather|inject|interview|investigat|look|measur|monitor|pool|randomi[sz]|record|recruit
    |repeat|review|sampl|scann|sequenc|studi|survey|test|track|us|adjust|controll|account|includ
    |involv)ed"""
_SAYS = r"""(?:sa(?:ys?|id)|told|tells|wr[io]te|writes
    |(?:explain|add|not|argu|comment|warn|caution|report|stat|believ)(?:e|es|s|ed)?
    |point\w*\ out)"""
_SHARE = r"""(?:\d\ ?%|per\ ?cent(?:age\ points?)?
    |(?:\d|two|three|four|five|six|ten)[\ -]?(?:times|fold)
    |twice|doubled?|tripled?|halved|(?:a|one|two|three)[\ -](?:third|quarter|fifth|tenth)s?
    |(?:by|than|nearly|almost|about|over)\ half)"""
# As in "Naps help, the authors say".
_ATTRIBUTION = rf""",\W*\ (?:(?:\w+\ ){{0,3}}(?:{_WORKERS}|{_STUDY})\ (?:\w+\ )?
    (?:{_SAYS}|{_FINDS}|claims?) | according\ to\ (?:{_WORD}){{0,3}}(?:{_WORKERS}|{_STUDY}))"""

# The study or those who did it. "Scientists think" may be any scientists.
CREDITS = words(
    rf"""(?:the|its|their|his|her|and|{_SAYS}|according\ to)\ (?:{_WORD}){{0,2}}?{_WORKERS}
    | {_WORKERS},?\ (?:{_WORD}){{0,16}}?(?:{_FINDS}|{_DOES}|took|gave|built)
    | (?:researchers|scientists|team|\w+ologists|astronomers)
      \ (?:ha(?:s|ve)\ (?:now\ )?)?(?-i:[a-z]{{3,}}ed)
    | {_ATTRIBUTION}
    | (?:team|group)\ (?:led\ by|of\ {_WORKERS}) | ^now,?\ (?:an?\ )?(?:\w+\ )?{_WORKERS}
    | (?:the|this|that|their|its|our|his|her|an?|new|one|same|latest)
      \ (?:{_WORD}){{0,3}}?(?:{_STUDY}|experiment)(?!\ (?:center|centre|institute|fellow|group))
    | (?:the|these|their|our|new)\ (?:new\ )?(?:findings?|results|discovery|work|data)
    | (?:{_STUDY}|{_RESULTS})\ (?:{_WORD}){{0,4}}?(?:{_FINDS}|says)
    | (?:they|we|the\ group)\ (?:\w+\ ){{0,2}}?(?:{_FINDS}|{_DOES})
    | (?:they|the\ group)\ (?:also\ )?{_SAYS}"""
)
ATTRIBUTES = words(_ATTRIBUTION)
FINDS = words(_FINDS)
OWN_FINDING = words(
    rf"(?:we|(?:our|the|this|these)\ (?:\w+\ )?(?:{_STUDY}|{_RESULTS}))\ (?:\w+\ ){{0,3}}?{_FINDS}"
)
METHOD = words(
    rf"""participants? | respondents | volunteers | (?:study|test)\ subjects | placebo | cohort
    | the\ patients?
    | (?:control|treatment|intervention|first|second|other|each|both|one|two|three)\ groups?
    | questionnaires? | follow-up | baseline | randomly | (?:was|were)\ (?:\w+\ )?{_DOES}
    | (?:the|these|those)\ (?:\w+\ )?(?:{LAB_ANIMALS})
    | {_DOES}\ (?:{_WORD}){{0,5}}?\d[\d,]*\ (?:{_WORD}){{0,3}}?(?:{PEOPLE})
    | (?:adjust|controll?|account)(?:ing|ed)\ for"""
)
COMPARISON = words(
    r"""(?:more|less|as)\ likely | compared\ (?:with|to) | than\ (?:\w+\ )?(?:those|people|did)
    | (?:associated|correlated)\ with | linked\ (?:to|with) | correlation | significantly
    | (?:higher|lower|greater|reduced|increased|raised)\ (?:\w+\ )?(?:risks?|odds|rates?|chances?)
    | no\ (?:\w+\ )?(?:difference|effect|link|benefit|association|change|improvement)
    | the\ (?:effects?|links?|benefits?|associations?|differences?)\ (?:was|were|held|remained)
    | (?:those|people)\ who | on\ average"""
)
SHARE = re.compile(_SHARE, re.IGNORECASE | re.VERBOSE)
COMPARES = words(
    r"""(?:\w+er|more|less|worse)\ (?:\w+\ ){0,4}?than(?!\ [\d$£]) | the\ same | while | whereas
    | increased? | decreased? | reduced | improved | declined | dropped | fell | rose"""
)
# A count or a measure, but no year.
NUMBER = words(
    r"""(?!(?:1[5-9]|20)\d\ds?\b)(?<![\w-])\d[\d,.]* | two|three|four|five|six|seven|eight|nine|ten
    | half"""
)
INFERS = words(r"suggest\w* | means | explains? | probably | likely | appears? | seems? | may")
PAST = words(
    r"""was(?:n['’]t)?|were(?:n['’]t)?|had|did(?:n['’]t)?|rose|fell|took|saw|gave|got|ate|drank
    |slept|lost|grew|went|became|felt|spent|kept|ran|held|came|chose|shrank|wore|began
    | (?<!\bis\ )(?<!\bare\ )(?<!\bbe\ )(?<!\bbeen\ )(?<!\bhas\ )(?<!\bhave\ )(?<!ly\ )
      (?!called|based|named|associated|linked|added|noted|explained|commented|argued)
      (?-i:[a-z]{2,}[a-df-z]ed)"""
)
CONTINUES = words(
    r"""^\W*(?:this|that|these|those|they|their|it|such|but|and|also|however|yet|instead|overall
    |he|she|his|her|similarly|likewise|meanwhile|specifically|moreover|furthermore|additionally|conversely|among
    |what['’]s\ more|(?:in|by)\ (?:other\ words|contrast|addition|turn|particular|comparison|all)
    |for\ (?:example|instance))"""
)

INTRODUCES = words(
    rf"""(?:an?|another|one)\ (?:(?!(?:the|of|in|to|for|this|their)\ ){_WORD}){{0,4}}?{_STUDY}
      (?!\ (?:center|centre|institute|fellow|group|team|author|co-?author|participant))
    | (?:new|recent|other|separate)\ research | ^research\ (?:from|by|published|in)"""
)
IS_NEW = words(
    rf"""(?:new|latest|current|present)\ (?:{_WORD}){{0,2}}?(?:{_STUDY}|{_RESULTS}|effort)
    | published\ (?:online\ )?(?:today|this\ (?:week|month)|(?:on\ )?\w+day) | ^now,?\ {_WORKERS}"""
)
NAMES_VENUE = words(
    rf"""publish(?:ed|es|ing) | journal | (?:appear(?:s|ed)?|writing|wrote|writes?|report(?:s|ed)?
      |{_STUDY})\ (?:\w+\ )?in\ (?:the\ )?(?-i:[A-Z])\w+"""
)
OTHER_WORK = words(
    rf"""(?:previous|prior|earlier|past|older|other|another|separate|similar|different
      |existing|some|many|several|most|numerous|few)\ (?:(?!of\ )[\w-]+\ ){{0,2}}?
      (?:{_STUDY}|case|studies|trials|experiments|papers|work|evidence|findings|reports|estimates?)
    | (?:another|other|separate|different|second)
      \ (?:team|researchers|scientists|group\ of\ {_WORKERS})
    | ^studies | ^previously | studies\ have | (?:had|have|has)\ (?:previously|already)\ \w+"""
)
DATED = words(
    rf"""(?:an?|one)\ (?:19|20)\d\d\ (?:{_WORD}){{0,2}}?{_STUDY}
    | (?:an?|one)\ (?:{_WORD}){{0,2}}?{_STUDY},?\ (?:published\ )?(?:from|in)\ (?:19|20)\d\d
    | ^(?:back\ )?in\ (?:19|20)\d\d,\ (?:an?|{_WORKERS})"""
)
# As in "The findings challenge earlier work".
OPENS_WITH_OWN = words(
    rf"""^\W*(?:\w+,?\ )?(?:the|these|this|their|our)\ (?:{_STUDY}|findings?|results|work)
    (?!,?\ (?:from|in|published))"""
)
# As in "The team ran a survey", which brings in no other study.
SAME_PEOPLE = words(rf"(?:the|these)\ {_WORKERS} | (?:and|his|her)\ (?:colleagues|team) | ^they")
BACKGROUND = words(
    rf"""(?:have|has|had)\ long | long\ (?:been\ )?(?:known|thought|suspected)
    | until\ (?:now|recently) | for\ (?:decades|centuries|millennia|years)
    | little\ (?:is|was)\ known | well[\ -]known | (?:is|are)\ (?:\w+\ )?known\ to
    | leading\ cause | most\ common | (?:each|every)\ year | worldwide
    | affects?\ (?:{_WORD}){{0,3}}?(?:\d\w*|millions?|one\ in) | guidelines? | currently
    | according\ to\ (?:the\ )?
      (?!(?:{_WORD}){{0,4}}?(?:{_STUDY}|{_RESULTS}|{_WORKERS}))(?-i:[A-Z])\w*"""
)
DEFINES = words(
    r"""(?:is|are)\ (?:an?|where|when|defined|called|known\ as|used|made|\w+\ that) | refers?\ to
    | also\ known | usually | typically | commonly | generally | often | includes? | consists?"""
)
# It opens with things in general, as in "Glaciers are" or "Melatonin is".
GENERIC = words(
    r"""^(?:but\ |and\ )?(?!(?:the|th[eo]se|this|that|it|they|there|their|an?|one|both|all)\b)
    (?:[\w.-]+\ ){1,5}(?:is|are|can|has|have|think|believe|know)"""
)
PERSONAL = words(r"you | your | (?-i:I) | my | me | we | our | (?-i:us)")
# A study's own results seldom need a date. History and other news do.
DATE = words(
    r"""(?:in|since|from|until|by|of)\ (?:the\ |early\ |late\ |mid-|\w+\ (?=\d{4}))?
      (?:1[5-9]|20)\d\ds?
    | (?:last|next|this)\ (?:year|month|week|spring|summer|autumn|fall|winter) | centur(?:y|ies)
    | (?:in|since)\ (?-i:January|February|March|April|May|June|July|August|September|October
      |November|December) | (?:over|in)\ the\ (?:past|last) | recent\ (?:years|decades)"""
)
PUBLIC_LIFE = words(
    r"""governments? | minist(?:ers?|ry) | officials? | regulators? | lawmakers | agency | council
    | congress | court | federal | organi[sz]ation | administration | commission | charity
    | compan(?:y|ies) | industry | spokes\w+ | sales | approved | banned | announced
    | (?-i:WHO|CDC|FDA|NHS|UN|EU) | (?<=[$£€])\d+"""
)
FUTURE = words(r"will | (?:is|are)\ (?:now\ \w+ing|expected) | eventually | could\ (?:lead|help)")
ADVICE = words(
    r"""(?:should(?:n['’]t)?|must)(?!\ have) | ought | (?:recommend|advis|urg)(?:e|es|s|ed|ing)?
    | ^(?:so,?\ )?(?:try|talk|ask|consult|consider|avoid|make\ sure|don['’]t|do\ not|remember
      |if\ you|here['’]?s?|keep|be\ sure|aim|start|speak|check)
    | (?:you|we)\ (?:need|may\ want|might\ want) | advice | good\ idea
    | call(?:s|ed|ing)?\ (?:for|on)
    | hop(?:e|es|ed|ing|eful) | (?:plans?|planning|intends?|wants?|would\ like|aims?)\ to
    | (?:more|further|future|additional|larger)\ (?:\w+\ )?(?:research|stud(?:y|ies)|work|trials?)
    | (?:is|are|be)\ (?:now\ |still\ )?needed | remains?\ to\ be | one\ day | pave\ the\ way
    | next\ steps?"""
)
CREDIT_LINE = words(
    r"""(?:was|were|is|are|been)\ (?:\w+\ )?(?:published|funded|supported|presented|led|reported
      |described|detailed|available|(?:conducted|carried\ out|done|written)\ (?:by|at))
    | appear(?:s|ed)?\ (?:\w+\ )?in | (?:publish|report|describe|detail|present)(?:es|s|d|ed)?
      \ (?:their|its|the)\ \w+ | is\ (?:an?|the)\ (?:\w+\ ){0,3}(?:professor|author|researcher)
    | (?:authors|team)\ (?:\w+\ )?(?:included?|are) | will\ be\ presented | peer[\ -]reviewed"""
)
FURNITURE = re.compile(
    r"""^\W*(?:(?:header\ )?(?:image|photo|picture|credit|source|related|read\ (?:more|next|also)
      |see\ also|watch|more|written\ by|citation|journal\ information)\b[\w\ ]{0,12}:
      |by\ (?-i:[A-Z]\w+\ [A-Z]))
    | \b(?:stock\ (?:image|photo)|getty|shutterstock|this\ (?:article|story|graphic|chart|map|video)
      |copyright|written\ permission|subscribe|newsletter|sign\ up)\b""",
    re.IGNORECASE | re.VERBOSE,
)
OUTSIDER = words(
    r"""(?:not|\w+n['’]t)\ (?:directly\ )?(?:involved|part\ of|affiliated|connected|work\ on
      |take\ part|participate) | no\ (?:role|part)\ in
    | (?:outside|independent|other)\ experts? | critics"""
)
# One person speaks, as opposed to the paper or its authors together.
SPEAKER = re.compile(
    rf"""\b(?:[Ss]?[Hh]e
      |(?!(?:They|The|Researchers|Scientists|Authors|Study|Research)\b)[A-Z][\w'’-]+,?)
      \ (?:also\ )?(?:sa(?:ys|id)|told|tells|(?:explain|add|argu|comment|caution|not)(?:es|s|ed)
      |pointed)\b
    | ,\W*\ (?:sa(?:ys|id)|explain(?:s|ed)|add(?:s|ed))
      \ (?!(?:an?|the|new)\ (?:\w+\ )?(?:{_STUDY}|{_WORKERS}))""",
    re.VERBOSE,
)
# The headline of a feature, which draws on many studies and is about none.
LISTS = words(
    r"""^\W*(?:how\ to | (?:the\ )?(?:top\ )?(?:\d\d?|five|six|seven|eight|nine|ten|twelve)
      \ (?:[\w-]+\ ){0,2}(?:ways|things|tips|reasons|benefits|\w+s\ (?:that|you)))"""
)
# A headline that names a topic or promises an answer, and states none.
TEASES = words(
    r"""(?:^|:\ )\W*(?:what|why|how|who|when\ to|this\ is|here['’]?s?|inside|meet|everything|I|my)
    | \w+\?\ \w+ | ^the\ (?:\w+\ ){1,2}(?:of|that|behind)(?:\ \w+){1,3}$
    | ^\w+\ and(?:\ \w+){1,2}$"""
)
QUOTATION_MARK = re.compile(r"""["“”]|(?<!\w)‘|(?<=[.,!?])’""")
ENDS_SENTENCE = re.compile(r"""[.!…]["”’')\]\d,\s]*$""")
ASKS = re.compile(r"""\?["”’')\s]*$""")
FEWEST_WORDS = 4
# A longer heading is a standfirst, and is read like any sentence.
LONGEST_LABEL = 7
# Signs that a sentence tells of the world, and not of a study.
OF_THE_WORLD = (BACKGROUND, DATE, GENERIC, PUBLIC_LIFE)
CUES = {
    "credits a study": CREDITS,
    "attributes": ATTRIBUTES,
    "introduces a study": INTRODUCES,
    "calls it new": IS_NEW,
    "names a venue": NAMES_VENUE,
    "finds": FINDS,
    "own finding": OWN_FINDING,
    "method": METHOD,
    "compares groups": COMPARISON,
    "compares": COMPARES,
    "share": SHARE,
    "number": NUMBER,
    "infers": INFERS,
    "past": PAST,
    "continues": CONTINUES,
    "background": BACKGROUND,
    "defines": DEFINES,
    "generic": GENERIC,
    "date": DATE,
    "public life": PUBLIC_LIFE,
    "future": FUTURE,
    "personal": PERSONAL,
    "advice": ADVICE,
    "credit line": CREDIT_LINE,
    "speaker": SPEAKER,
}
# A word counts for less than a cue, so that the fit leans on it less.
WORD_VALUE = 0.3
_TOKEN = re.compile(r"[^\W\d]+|%")


@dataclass(frozen=True)
class Wording:
    line: Line
    # How much of it lies between quotation marks, from 0 to 1.
    quoted_share: float = 0
    # An earlier sentence has brought in a study.
    follows_study: bool = False
    _found: dict[re.Pattern[str], bool] = field(default_factory=dict, repr=False, compare=False)

    def has(self, pattern: re.Pattern[str]) -> bool:
        if pattern not in self._found:
            self._found[pattern] = bool(pattern.search(self.line.text))
        return self._found[pattern]

    @cached_property
    def content(self) -> frozenset[str]:
        return content_of(self.line.text)

    @cached_property
    def names(self) -> frozenset[str]:
        return names_in(self.line.text)

    @property
    def is_label(self) -> bool:
        return self.line.is_heading and len(self.line.text.split()) <= LONGEST_LABEL

    @cached_property
    def is_prose(self) -> bool:
        """It is no heading, question, caption or outsider's view, so it could be a report."""
        line = self.line
        if line.is_headline or self.is_label or len(line.text.split()) < FEWEST_WORDS:
            return False
        # "There was a catch" has nothing to check.
        if len(self.content) < 2 or line.linked_share > 0.8:
            return False
        return not any(map(self.has, (ASKS, FURNITURE, OUTSIDER)))

    @cached_property
    def credits_study(self) -> bool:
        return self.has(CREDITS)

    @cached_property
    def is_bare_past(self) -> bool:
        """A result and a piece of history both read like this."""
        return self.has(PAST) and not self.credits_study

    @cached_property
    def gives_detail(self) -> bool:
        """Of a method or a result. A bare figure in the present tense is more often background."""
        figure, comparison = self.has(SHARE), self.has(COMPARISON)
        return self.has(METHOD) or figure + comparison + self.has(PAST) >= 2

    @cached_property
    def is_other_work(self) -> bool:
        is_other = self.has(OTHER_WORK) or (self.follows_study and self.has(DATED))
        return is_other and not (self.has(IS_NEW) or self.has(OPENS_WITH_OWN))

    @cached_property
    def is_opinion(self) -> bool:
        """Somebody speaks, and not of what was found."""
        if self.quoted_share <= 0.5 and not self.has(SPEAKER):
            return False
        is_result = self.has(PAST) and (self.has(SHARE) or self.has(METHOD))
        return self.has(ADVICE) or not (is_result or self.has(OWN_FINDING))

    @cached_property
    def features(self) -> Features:
        """A cue may weigh differently beside a study's name, in the past, and in the present."""
        found = [name for name, cue in CUES.items() if self.has(cue)]
        setting = "credited" if self.credits_study else "past" if self.is_bare_past else "present"
        tokens = _TOKEN.findall(self.line.text.lower())
        return {
            "bias": 1,
            "length": math.log(len(tokens) + 1) - 3,
            "fragment": not (self.has(ENDS_SENTENCE) or self.line.is_heading),
            "opinion": self.is_opinion,
            "quoted": self.quoted_share,
            **dict.fromkeys(found, 1),
            **{f"{name}, {setting}": 0.5 for name in found},
            **{f"word: {token}": WORD_VALUE for token in tokens},
            **{f"opens: {token}": WORD_VALUE for token in tokens[:1]},
        }

    @property
    def states_finding(self) -> bool:
        """On its own words. It is asked of sentences with a link, so less is enough."""
        is_stated = self.gives_detail or (self.credits_study and self.has(FINDS))
        if not (is_stated and self.is_prose) or self.is_opinion:
            return False
        return log_odds(fitted_weights().wording, self.features) > -1


def read_wording(lines: Sequence[Line]) -> list[Wording]:
    wordings, follows_study = [], False
    for _, paragraph in groupby(lines, lambda line: line.paragraph):
        for line, share in _quoted_shares(paragraph):
            wordings.append(Wording(line, share, follows_study))
            if not (follows_study or line.is_headline):
                follows_study = any(map(wordings[-1].has, (INTRODUCES, NAMES_VENUE)))
    return wordings


def _quoted_shares(lines: Iterable[Line]) -> Iterator[tuple[Line, float]]:
    """A quotation may run on through several sentences."""
    is_open = False
    for line in lines:
        quoted = start = 0
        for mark in QUOTATION_MARK.finditer(line.text):
            quoted += is_open * (mark.start() - start)
            is_open, start = mark[0] in "“‘" or (mark[0] == '"' and not is_open), mark.end()
        quoted += is_open * (len(line.text) - start)
        yield line, quoted / max(len(line.text), 1)
