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
