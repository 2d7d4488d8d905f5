from dataclasses import dataclass


@dataclass(frozen=True)
class Line:
    """A sentence of the story, outside its list of references."""

    text: str
    paragraph: int = 0
    is_headline: bool = False
    is_heading: bool = False
    # The sources that it cites in so many words, by their places in the list of sources.
    cites: tuple[int, ...] = ()
    # How much of it is a link to something other than research, from 0 to 1.
    linked_share: float = 0


@dataclass(frozen=True)
class Source:
    """A paper that the story cites or is about. Nothing need be known of what it says."""

    title: str = ""
    abstract: str = ""
    # Somebody said that the story is about it.
    is_subject: bool = False
    # False for a reference that matched nothing, which may be one of the others by another name.
    is_known: bool = True
