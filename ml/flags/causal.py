"""The claim says that one thing causes another, and the abstract reports an association."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol

from ml.flags.kinds import CAUSAL_OVERSTATEMENT
from ml.judging.records import CitedClaim, Flag
from ml.judging.roles import Role
from ml.lexicon import LAB_ANIMALS, NEGATION, words
from ml.records import CAUSAL, CONDITIONAL, CORRELATIONAL, LabelPrediction, SentenceExample
from ml.study import describe, own_work

# Chosen on the train and dev splits of Beyond Belief, so that the flag does not cry wolf.
SURE = 0.7
BEARS_ON_CLAIM = 3.0
MOST_FINDINGS = 3
# A trial may say "associated with" of an effect that it did establish.
EXPERIMENT = re.compile(r"\brandomi[sz]ed\b|\brandomly (assigned|allocated)|placebo", re.IGNORECASE)

SAYS_CAUSE = words(
    r"""(?:directly\ )?caus(?:e[sd]|ing)(?!\ of\ death)
    | (?<!all-)(?<!any\ )(?<!all\ )cause(?![ -](?:of\ death|specific))
    | prevent(?:s|ed) | protect(?:s|ed) | dr(?:ives|ove) | trigger(?:s|ed) | (?:leads?|led)\ to
    | ma(?:kes?|de)\ (?:\w+\ ){1,3}(?:more|less)\ likely | the\ reason | to\ blame
    | wards?\ off | staves?\ off | saves?\ lives | brings?\ on | results?\ in"""
)
SAYS_EFFECT = words(
    r"""(?:reduc|lower|rais|(?:in|de)creas|boost|improv|worsen|harm|damag|help|slash|affect|impair
    | extend|(?:short|length|weak|strength)en|eas|slow|speed|prolong|delay|halv|doubl|prevent
    | protect|fight|curb|kill|promot|enhanc|reliev|disrupt|alter|revers)(?:e?[sd]|e)?
    | cuts? | makes?"""
)
SAYS_LINK = words(
    r"""associat(?:ed|ions?)(?:\ (?:with|between))? | (?:cor)?relat(?:ed|ion)\ (?:with|to|between)
    | linked\ (?:to|with) | odds(?:\ ratios?)? | hazard\ ratios? | relative\ risks? | risk\ factors?
    | (?:more|less)\ likely | predict(?:ed|ors?)"""
)
# Before a verb of cause, these hedge it, or show that it is not what the claim is about.
ASIDE = words(r"(?:may|might|could|can)(?:\ \w+){0,2}\ $|(?:that|which)\ $")
OBSERVED = words(
    r"observational|cohort\ stud\w+|case[ -]control|cross-sectional|retrospective\w*|surveyed"
)
AT_RANDOM = words(r"(?<!non-)random\w+")
IN_THE_LAB = words(rf"{LAB_ANIMALS}|cells?|in\ vi(?:tro|vo)|experiment\w*|mendelian|trials?")


class Scored(Protocol):
    @property
    def scores(self) -> Sequence[float]: ...


def cause_from_link(cited: CitedClaim) -> Flag | None:
    """By their words alone: the story says "causes", and a study that only observed does not."""
    said = SAYS_CAUSE.search(cited.assertion.claim)
    if not said or cited.assertion.is_denied:
        return None
    ahead = said.string[: said.start()]
    if ASIDE.search(ahead) or NEGATION.search(ahead[-20:]) or SAYS_LINK.search(ahead):
        return None
    own = own_work(cited.paper, cited.passages, cited.roles)
    only_observed = next(filter(OBSERVED.search, own[:-1]), "")
    if not only_observed and (_is_experiment(cited) or any(map(IN_THE_LAB.search, own[:-1]))):
        return None
    if AT_RANDOM.search(describe(cited.paper, cited.passages, cited.sections).design):
        return None
    if re.search(rf"(?<![\w-]){re.escape(said[0])}\b", cited.nearest(), re.IGNORECASE):
        return None
    passage = cited.nearest(filter(SAYS_LINK.search, own)) or only_observed
    return _flag(said[0], passage) if passage else None


def causal_flags(
    claims: Sequence[CitedClaim],
    readings: Sequence[Scored],
    strength: Callable[[Sequence[SentenceExample]], Sequence[LabelPrediction]],
) -> list[Flag | None]:
    """By the strength model, which also knows a cause in "cuts the risk"."""
    findings = [_findings(it, own.scores) for it, own in zip(claims, readings, strict=True)]
    asked = [(cited.claim, *own) for cited, own in zip(claims, findings, strict=True) if own]
    texts = list(dict.fromkeys(text for own in asked for text in own))
    found = strength([SentenceExample(text) for text in texts])
    chances = {text: own.chances for text, own in zip(texts, found, strict=True)}
    return [
        _overstatement(cited.claim, own, chances) if own else None
        for cited, own in zip(claims, findings, strict=True)
    ]


def has_findings(cited: CitedClaim, scores: Sequence[float]) -> bool:
    """Whether `causal_flags` has anything to ask the strength model about this claim."""
    return bool(_findings(cited, scores))


def _findings(cited: CitedClaim, scores: Sequence[float]) -> list[str]:
    """The findings that bear on the claim, best first. None at all for an experiment."""
    if cited.is_retrieved or not _verb_of_cause(cited.claim) or _is_experiment(cited):
        return []
    ranked = sorted(zip(scores, cited.roles, cited.passages, strict=True), key=lambda it: -it[0])
    bearing = [
        text for score, role, text in ranked if role == Role.FINDING and score > BEARS_ON_CLAIM
    ]
    return bearing[:MOST_FINDINGS]


def _is_experiment(cited: CitedClaim) -> bool:
    title, *own_words = own_work(cited.paper, cited.passages, cited.roles)
    record = (title, *cited.paper.publication_types)
    # The last sentence often calls for the trial that this study was not.
    return any(map(EXPERIMENT.search, (*record, *own_words[:-1])))


def _overstatement(
    claim: str, findings: Sequence[str], chances: dict[str, dict[str, float]]
) -> Flag | None:
    says_cause = any(chances[it][CAUSAL] + chances[it][CONDITIONAL] > 0.5 for it in findings)
    associations = [text for text in findings if chances[text][CORRELATIONAL] > SURE]
    if chances[claim][CAUSAL] <= SURE or says_cause or not associations:
        return None
    return _flag(_verb_of_cause(claim), associations[0])


def _verb_of_cause(claim: str) -> str:
    said = SAYS_CAUSE.search(claim) or SAYS_EFFECT.search(claim)
    return said[0] if said and not ASIDE.search(claim[: said.start()]) else ""


def _flag(said: str, passage: str) -> Flag:
    link = SAYS_LINK.search(passage)
    reports = f"an association: “{link[0]}”" if link else "an association"
    detail = f"The story states a cause: “{said}”. The paper reports {reports}."
    return Flag(CAUSAL_OVERSTATEMENT, detail, said, passage)
