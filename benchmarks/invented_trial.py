"""An invented trial: its paper as a two-column PDF of any length, and a story about it.

Only three of the story's claims are in the abstract. The others need the body, in which every
sentence has their vocabulary, so that none can be passed over cheaply.
"""

from collections.abc import Iterator
from itertools import islice
from random import Random

from tests.support.pdfs import paper_pages, pdf_of

CLAIMS = 15
LINES_IN_A_COLUMN = 58
# A few more than fit on a page, which is about 1,000 words.
PARAGRAPHS_FOR_A_PAGE = 9

OUTCOMES = (
    *("blood pressure", "resting heart rate", "fasting glucose", "cholesterol", "body weight"),
    *("waist size", "joint pain", "daytime sleepiness", "anxiety", "fatigue", "breathlessness"),
    *("back pain", "liver fat", "inflammation"),
)
GROUPS = ("women", "men", "smokers", "the oldest third", "shift workers", "those on statins")
FORMS = (
    "Among {group}, {outcome} at week {week} was {size}% lower with {drink} than with placebo, "
    "after adjustment for the value at the start of the trial.",
    "At week {week}, {outcome} was recorded for {people} participants by a nurse who did not know "
    "whether they had been given {drink}.",
    "When we left out the {people} participants who missed the visit in week {week}, the effect of "
    "{drink} on {outcome} in {group} was much the same.",
    "The change in {outcome} by week {week} did not depend on the dose of {drink} in {group}, "
    "although only {people} of them kept a diary.",
)
PLANTS = ("rowan", "sorrel", "yarrow", "quince", "medlar", "lovage", "tansy", "borage")
DRINKS = ("tea", "juice", "syrup", "cordial", "tonic")


class Trial:
    def __init__(self, number: int) -> None:
        kind, plant = divmod(number, len(PLANTS))
        self.drink = f"{PLANTS[plant]} {DRINKS[kind]}"
        self.random = Random(number)
        self.sizes = {outcome: self.random.randint(5, 40) for outcome in OUTCOMES}

    @property
    def story(self) -> str:
        """A headline, and a sentence for each outcome. Every third has the wrong direction."""
        sentences = [
            f"The researchers found that {self.drink} {'raised' if at % 3 == 2 else 'lowered'} "
            f"{outcome} by {size}%."
            for at, (outcome, size) in enumerate(self.sizes.items())
        ]
        return "\n\n".join([f"# {self.drink.capitalize()} lowers {OUTCOMES[0]}", *sentences])

    def pdf(self, pages: int) -> bytes:
        """The first page has the abstract, and the last a table and the references."""
        findings = [
            f"{self.drink.capitalize()} lowered {outcome} by {size}% compared with placebo."
            for outcome, size in self.sizes.items()
        ]
        filler = list(islice(self._paragraphs(), PARAGRAPHS_FOR_A_PAGE * (pages - 2)))
        fifth = len(filler) // 5
        results = filler[fifth : 3 * fifth]
        for at, finding in enumerate(findings):
            results[at * len(results) // len(findings)] += f" {finding}"
        design = f"We randomly assigned 2,400 adults to {self.drink} or placebo for two years."
        drawn = paper_pages(
            title=f"Effects of {self.drink} on health in adults: a randomised trial",
            doi="",
            abstract=" ".join([design, *findings[:2], *islice(self._sentences(), 6)]),
            sections=[
                (1, "Methods", filler[:fifth]),
                (1, "Results", results),
                (1, "Discussion", filler[3 * fifth :]),
            ],
            lines=LINES_IN_A_COLUMN,
        )
        assert len(drawn) >= pages
        return pdf_of([*drawn[: pages - 1], drawn[-1]])

    def _paragraphs(self) -> Iterator[str]:
        while True:
            yield " ".join(islice(self._sentences(), 5))

    def _sentences(self) -> Iterator[str]:
        choice, between = self.random.choice, self.random.randint
        while True:
            yield choice(FORMS).format(
                drink=self.drink,
                group=choice(GROUPS),
                outcome=choice(OUTCOMES),
                week=between(2, 104),
                size=between(2, 45),
                people=between(40, 900),
            )
