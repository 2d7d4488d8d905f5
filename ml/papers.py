from dataclasses import dataclass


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
