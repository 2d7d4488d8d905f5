"""Signs of a near miss that are too weak to be flags. A judge learns what each is worth."""

from collections.abc import Sequence

from ml.flags.causal import AT_RANDOM, SAYS_CAUSE
from ml.flags.figures import figures_in
from ml.flags.overstated import MODAL
from ml.judging.assertion import Assertion
from ml.judging.roles import FINDS_NOTHING
from ml.judging.statistics import NOT_SIGNIFICANT
from ml.lexicon import HEDGE, NEGATION, PEOPLE, words
from ml.stems import stems

FOR_ALL = words(r"all|overall|every\w*|any|alike|both|always|whichever|whatever|regardless")
NAMES_PEOPLE = words(PEOPLE)


def signals(assertion: Assertion, read: Sequence[str], passages: Sequence[str]) -> list[bool]:
    """`read` is what the encoder was given, the most relevant first."""
    statement, whole = assertion.statement, " ".join(passages)
    own = stems(statement)
    nearest = max(read, key=lambda text: len(own & stems(text)), default="")
    finds_nothing = any(NOT_SIGNIFICANT in text or FINDS_NOTHING.search(text) for text in read)
    who = stems(
        assertion.studied or (assertion.lead if NAMES_PEOPLE.search(assertion.lead) else "")
    )
    return [
        bool(MODAL.search(nearest)) and not assertion.find(HEDGE),
        finds_nothing and not NEGATION.search(statement),
        bool(SAYS_CAUSE.search(statement)) and not AT_RANDOM.search(whole),
        bool(FOR_ALL.search(statement)) and not FOR_ALL.search(nearest),
        not who <= stems(whole),
        any(figures_in(assertion.claim)),
    ]
