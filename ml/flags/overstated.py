"""The story is surer than the paper, or gives for everyone what the paper does not."""

import re

from ml.flags.kinds import OVERSTATED
from ml.flags.publication import protocol_words
from ml.judging.records import CitedClaim, Flag
from ml.lexicon import HEDGE, NEGATION, words
from ml.stems import stems

# What a story may say, and what the paper then has to say somewhere.
STRONG_WORDS = {
    words(said): words(needed)
    for said, needed in {
        r"""prove[dn]?(?=\ (?:that|to|conclusively))|proves|proof\ that|certainly|definite?ly
        | definitively|undoubtedly|conclusively|inevitably|unquestionably|guarantee[ds]?
        | (?:beyond|without)\ (?:a\ |any\ |all\ )?(?:doubt|question)|(?:sure|certain|bound)\ to
        | rul(?:e[sd]|ing)\ out\ any|for\ (?:sure|certain)|established\ fact|impossible""": (
            r"prove[dns]?|proof|definit\w+|conclusive\w*|unequivocal\w*|establish(?:es)?"
        ),
        r"always|invariably|in\ every\ case": r"always|invariabl\w+|all|every|100",
        r"(?:can|will)\ never|zero\ (?:risk|chance)|(?:completely|totally)\ safe": "never",
        r"cure[sd]": r"cur(?:e[sd]?|ative)|eradicat\w+|remission",
        r"""(?:of|at)\ (?:all|any|every)\ ages?|regardless\ of|irrespective\ of|no\ matter|what?ever
        | whichever|across\ the\ board|alike|(?:for|in|to)\ (?:every(?:one|body)|anyone)""": (
            r"""regardless|irrespective|independent\w*|across
            |all\ (?:\w+\ )?(?:ages?|(?:sub)?groups)
            | consistent\w*|both|similar\w*|whether\ or\ not|everyone|equally|universal\w*"""
        ),
    }.items()
}
MODAL = words(r"(?:may|might|could)(?:\ (?:\w+ly|also|be|help|have))*\ (?P<verb>\w+)(?:\ \w+){0,3}")
PLANNED = words(
    r"""will | would | plan(?:s|ned|ning)? | aims? | hopes? | expects? | intends? | whether
    | protocol | under\ ?way | ongoing"""
)
# A passage bears on the claim if it has this share of the words that the closest one has.
BEARS_ON = 0.6


def overstated(cited: CitedClaim) -> Flag | None:
    return _plan_as_result(cited) or _too_strong(cited) or _dropped_hedge(cited)


def _plan_as_result(cited: CitedClaim) -> Flag | None:
    """What a protocol expects to find reads much like a finding."""
    said = protocol_words(cited.paper)
    if not said or PLANNED.search(cited.sentence or cited.claim):
        return None
    detail = f"The paper plans a study, and reports no results of it. It is listed as “{said}”."
    return Flag(OVERSTATED, detail, cited.claim, said)


def _too_strong(cited: CitedClaim) -> Flag | None:
    whole = " ".join(cited.passages)
    for strong, needed in STRONG_WORDS.items():
        said = cited.assertion.find(strong)
        if said and not needed.search(whole) and not _is_negated(said):
            nearest = cited.nearest()
            if hedge := MODAL.search(nearest):
                return Flag.contrast(OVERSTATED, said[0], "The paper says only", hedge[0])
            detail = f"The story says “{said[0]}”. The paper does not go so far."
            return Flag(OVERSTATED, detail, said[0], nearest)
    return None


def _dropped_hedge(cited: CitedClaim) -> Flag | None:
    """The paper says "may reduce", the story "reduces", and no firmer passage says as much."""
    assertion = cited.assertion
    own, nearest = stems(assertion.statement), cited.nearest()
    hedge = next((it for it in MODAL.finditer(nearest) if stems(it["verb"]) & own), None)
    if not hedge or assertion.find(HEDGE) or assertion.is_denied:
        return None
    enough = BEARS_ON * len(own & stems(nearest))
    firm = (
        text
        for text, role in zip(cited.passages, cited.roles, strict=True)
        if role.has_a_say and not MODAL.search(text)
    )
    if any(len(own & stems(text)) >= enough for text in firm):
        return None
    verbs = (it for it in re.findall(r"\w+", assertion.claim) if stems(it) == stems(hedge["verb"]))
    said = next(verbs, assertion.claim)
    return Flag.contrast(OVERSTATED, said, "The paper says only", hedge[0])


def _is_negated(said: re.Match[str]) -> bool:
    return bool(NEGATION.search(said.string[: said.start()][-25:]))
