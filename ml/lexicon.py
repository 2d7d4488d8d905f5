"""Word lists that several rules share, as parts of verbose patterns."""

import re

PEOPLE = r"""people | persons? | patients? | participants? | volunteers? | individuals | adults
    | (?:wo)?men | child(?:ren)? | kids | teen(?:ager)?s | adolescents | infants | babies | humans
    | smokers | drinkers | seniors | students | workers | survivors | respondents | subjects
    | boys | girls | mothers | fathers | parents | pupils | schoolchildren | toddlers | newborns
    | residents | veterans | athletes | nurses | youngsters | youths? | males | females"""
# The animals that stand in for people.
LAB_ANIMALS = r"""mice | (?<!computer\ )mouse | murine | rats? | rodents? | rabbits? | hamsters?
    | ferrets?
    | gerbils | (?:guinea\ |mini)?pig(?:let)?s | porcine\ models? | dogs | beagles | sheep | ewes
    | monkeys? | macaques? | macaca | marmosets? | baboons? | non-?human\ primates? | zebrafish
    | drosophila | fruit\ fl(?:y|ies) | (?:c\.|caenorhabditis)\ elegans | xenografts?
    | animal\ models? | (?:lab|laboratory|experimental|treated|control)\ animals"""
NEGATION = re.compile(r"\b(?:not?|never|without|fail\w*|lack\w*|free)\b|n['’]t\b", re.IGNORECASE)


def words(pattern: str) -> re.Pattern[str]:
    """Matches whole words in any case. A space in the pattern has to be escaped."""
    return re.compile(rf"(?:\b|^)(?:{pattern})(?:\b|$)", re.IGNORECASE | re.VERBOSE)


HEDGE = words(
    r"""may|might|could|can|possibl[ey]|perhaps|potential(?:ly)?|probabl[ey]|appear(?:s|ed)?
    |seem(?:s|ed)?
    | suggest\w*|hints?|promis\w+|(?<!more\ )(?<!less\ )(?<!as\ )(?:un)?likely|thought|believed?
    |propose[sd]?"""
)
