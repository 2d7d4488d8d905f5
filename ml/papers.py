from dataclasses import dataclass

# How much of a paper a verdict rests on.
ABSTRACT, FULL_TEXT = "abstract", "full_text"


@dataclass(frozen=True)
class PaperFacts:
    """What the paper's record says, where it is known."""

    title: str = ""
    journal: str = ""
    doi: str = ""
    # "retracted", "concern", "corrected", or empty.
    notice: str = ""
    is_preprint: bool = False
    publication_types: tuple[str, ...] = ()
    species: tuple[str, ...] = ()
    # A retraction was lifted, so only `notice` counts, and not what the paper's words announce.
    is_reinstated: bool = False


@dataclass(frozen=True)
class BodyText:
    """A sentence, a caption or a row of a table, from beyond the abstract."""

    text: str
    # The headings over it, as in "Results: Blood pressure".
    section: str = ""
    # It had a reference marker, or it names an author and a year.
    cites_others: bool = False
