"""The story gives the study a design that the paper does not."""

from ml.flags.kinds import DESIGN_MISMATCH
from ml.judging.records import CitedClaim, Flag
from ml.lexicon import words
from ml.study import describe

_AT_RANDOM = r"(?<!non-)(?<!non\ )(?<!not\ )random\w+|at\ random|RCTs?"
# What a story may call a study, and what the paper then has to say somewhere.
DESIGNS = {
    words(claimed): words(stated)
    for claimed, stated in {
        r"(?<!non-)randomi[sz]ed|randomly\ assigned": _AT_RANDOM,
        r"double-blind(?:ed)?": r"(?:double|triple)[ -](?:blind|mask)\w*|blinded|masked",
        r"placebo-controlled|with\ a\ placebo|dummy\ pills?": r"placebos?|sham",
        r"open-label": r"open[ -]label\w*|unblinded|unmasked",
        r"meta-analysis|systematic\ review": r"meta-?analy\w+|review\w*|pooled|studies|trials",
        r"retrospective": r"retrospective\w*|records?|regist\w+|case[ -]control|databases?",
        r"prospective": r"prospective\w*|follow\w*|longitudinal|cohorts?|trials?",
        r"observational|cohort\ study": r"observation\w+|cohorts?|surveys?|case[ -]control"
        r"|cross-sectional|(?:pro|retro)spective\w*|regist\w+|records|non-?randomi[sz]ed",
        r"(?:clinical|controlled)\ trial": rf"trials?|placebo|phase|{_AT_RANDOM}",
    }.items()
}
# What a study cannot also be, whatever else its abstract mentions.
OPPOSITES = {
    words(claimed): words(stated)
    for claimed, stated in {
        r"double-blind(?:ed)?": r"open[ -]label",
        r"retrospective|observational": r"(?<!non-)randomi[sz]ed\b.*\btrial",
        r"prospective": r"retrospective",
    }.items()
}
# A shorter text may be an excerpt, whose silence on the design shows nothing.
WHOLE_ABSTRACT = 3


def design_mismatch(cited: CitedClaim) -> Flag | None:
    if not any(map(cited.assertion.find, DESIGNS)):
        return None
    paper = cited.paper
    whole = " ".join((paper.title, *paper.publication_types, *cited.passages))
    design = describe(paper, cited.passages, cited.sections).design
    unfounded = [claimed for claimed, stated in DESIGNS.items() if not stated.search(whole)]
    unfounded += [
        claimed
        for claimed, other in OPPOSITES.items()
        if other.search(design) and not claimed.search(design)
    ]
    said = next(filter(None, map(cited.assertion.find, unfounded)), None)
    if said and design:
        return Flag.contrast(DESIGN_MISMATCH, said[0], "The paper says", design)
    if said and len(cited.passages) >= WHOLE_ABSTRACT:
        detail = f"The story says “{said[0]}”. The abstract does not describe the study so."
        return Flag(DESIGN_MISMATCH, detail, said[0], cited.nearest())
    return None
