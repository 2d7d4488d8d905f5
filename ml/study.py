"""A study's design, its size and who was studied, each quoted from the paper or its record."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ml.judging.roles import Role, roles_of
from ml.lexicon import LAB_ANIMALS, PEOPLE, words
from ml.papers import PaperFacts

QUALIFIER = r"""(?:non-?|cluster[ -])?randomi[sz]ed|(?:double|single|triple)[ -]blind(?:ed)?
    |open-label
    |(?:placebo|sham)[ -]controlled|(?:un)?controlled|multi-?cent(?:re|er)|single-cent(?:re|er)
    |cross-?over|parallel(?:-group)?|(?:pro|retro)spective|population[ -]based|observational|pilot
    |nested|longitudinal|qualitative|phase\ [1-4I]+|clinical|nationwide|ecological"""
DESIGN = words(
    rf"""(?:systematic\ review\ and\ )?meta-?analysis | systematic\ review
    | (?:(?:{QUALIFIER}),?\ ){{0,6}}(?:cohort|case[ -]control|cross-sectional
    |case\ (?:series|report))
      (?:\ (?:study|analysis|survey))?
    | (?:(?:{QUALIFIER}),?\ ){{1,6}}(?:trial|study|comparison|analysis|experiment)
    | (?:mathematical|simulation)\ model"""
)
METHOD = words(r"random(?:ly\ (?:assigned|allocated)|i[sz]ed) | surveyed")
_SUBJECTS = rf"{PEOPLE}|{LAB_ANIMALS}|recipients|cases"
_JOINING = r"of|in|the|an?|to|and|or|for|with|from|by|than|that|on|at|among|w(?:as|ere)|per|all"
_KIND = rf"(?:(?!(?:{_JOINING}|years?|months?|weeks?|days?)\b)[^\W\d][\w-]*\ ){{0,3}}"
_COUNT = r"""\d{1,3}(?:[,\s]\d{3})+|\d{1,3}(?:\.\d)?\ million|(?!(?:19|20)\d\d\b)\d+
    |(?:twen|thir|for|fif|six|seven|eigh|nine)(?:ty(?:-\w+)?|teen)|five|six|seven|eight|nine|ten
    |twelve"""
_AGES = r""",?\ \(?(?:aged?|older\ than|younger\ than)\ (?:between\ |over\ |under\ )?[<>≥≤]?\d+
    (?:\ ?(?:[-–]|to|and)\ ?\d+)?(?:\ (?:years?|months?))?
    (?:\ (?:or|and)\ (?:older|over|younger))?"""
_CONDITION = rf"""\ with\ (?:an?\ )?(?!(?:{_JOINING})\b)[\w-]+
    (?:\ (?!(?:{_JOINING}|who|aged|ha[dsv]e?|ate|\w+ed|took|underwent)\b)[\w-]+){{0,3}}"""
SAMPLE = words(
    rf"""(?<![\w.,%-])(?P<count>{_COUNT})\ (?P<who>{_KIND}(?P<noun>{_SUBJECTS})
    (?:\ and\ (?:{PEOPLE}))?(?:{_AGES})?(?:{_CONDITION})?)"""
)
GROUP = words(
    rf"(?:of|in|among|fed|gave)\ (?P<who>{_KIND}(?:{_SUBJECTS})(?:{_AGES})?(?:{_CONDITION})?)"
)
# Alone, these say nothing of who took part.
ANYBODY = words(
    """people | persons? | individuals | participants? | subjects | volunteers? | respondents
    | patients? | cases"""
)


@dataclass(frozen=True)
class Study:
    """A part is empty where the paper does not say."""

    design: str = ""
    size: str = ""
    population: str = ""

    @property
    def parts(self) -> dict[str, str]:
        """Those that are known, by their labels. Who took part is left out if the size says it."""
        is_said = self.population in self.size or ANYBODY.fullmatch(self.population)
        who = "" if is_said else self.population
        named = {"Design": self.design, "Size": self.size, "Studied": who}
        return {label: words for label, words in named.items() if words}


@lru_cache(maxsize=1024)
def describe(paper: PaperFacts, passages: tuple[str, ...], sections: tuple[str, ...] = ()) -> Study:
    own = own_work(paper, passages, roles_of(passages, sections))
    # The last sentence often calls for the trial that this study was not.
    done = own[:-1] if len(own) > 2 else own
    named = max((match[0] for match in _matches(DESIGN, done)), key=len, default="")
    on_record = (name for name in paper.publication_types if DESIGN.search(name))
    design = named or next(on_record, "") or next((it[0] for it in _matches(METHOD, done)), "")
    # An abstract gives its whole sample before the groups in it.
    if sample := next(_matches(SAMPLE, own), None):
        size = sample.string[sample.start() : sample.end("noun")]
        return Study(design, size, sample["who"])
    group = next(_matches(GROUP, done), None)
    return Study(design, "", group["who"] if group else ", ".join(paper.species))


def own_work(paper: PaperFacts, passages: Sequence[str], roles: Sequence[Role]) -> list[str]:
    """The title, and the sentences that are not about what was known before."""
    return [
        paper.title,
        *(it for it, role in zip(passages, roles, strict=True) if role.is_own_work),
    ]


def _matches(pattern: re.Pattern[str], texts: Sequence[str]) -> Iterator[re.Match[str]]:
    return (match for text in texts for match in pattern.finditer(text))
