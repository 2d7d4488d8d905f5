"""What each of a story's papers is about, as far as is known, and how well a sentence fits it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ml.bm25 import terms
from ml.story.records import Line, Source

# Any story about any study has these.
_COMMON = frozenset(
    terms(
        """study research researcher scientist author team paper journal published new found find
        show suggest say said report result according university people year time use used like
        likely make get just even very many first two he she his her now how why because"""
    )
)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}")


def content_of(text: str) -> frozenset[str]:
    return frozenset(term for term in terms(text) if len(term) > 1) - _COMMON


def names_in(text: str) -> frozenset[str]:
    return content_of(" ".join(_NAME.findall(text)))


@dataclass
class Topic:
    """Sets of terms."""

    abstract: frozenset[str] = frozenset()
    # Of its title and of the sentences that cite it.
    told: set[str] = field(default_factory=set)
    # Of its title, and the authors and institutions whose names bring the story back to it.
    names: set[str] = field(default_factory=set)
    # Of all that the story has said of it so far.
    heard: set[str] = field(default_factory=set)

    def hear(self, content: frozenset[str], names: frozenset[str]) -> None:
        self.heard |= content
        self.names |= names

    def shared(self, content: frozenset[str]) -> int:
        return sum(term in self.told or term in self.abstract for term in content)

    def is_echoed(self, content: frozenset[str]) -> bool:
        return self.shared(content) >= max(3, len(content) / 2)

    def has_stranger(self, names: frozenset[str]) -> bool:
        """Whether a person, place or body has had no part in the study so far."""
        return bool(names - self.heard - self.told - self.abstract)

    def lead_over(self, other: "Topic", content: frozenset[str]) -> int:
        """By how many terms a sentence fits this better. A figure counts twice.

        An abstract's words count only if both have one, or it would draw every sentence.
        """
        are_alike = bool(self.abstract and other.abstract)

        def is_own(term: str, topic: Topic, rival: Topic) -> bool:
            if term in rival.abstract or term in rival.names:
                return False
            if term in topic.abstract and (are_alike or term[0].isdigit()):
                return True
            return term in topic.names and term not in rival.heard

        return sum(
            (is_own(term, self, other) - is_own(term, other, self)) * (1 + term[0].isdigit())
            for term in content
        )


def topics_of(lines: Sequence[Line], sources: Sequence[Source]) -> list[Topic]:
    topics = [
        Topic(content_of(each.abstract), set(content_of(each.title)), set(content_of(each.title)))
        for each in sources
    ]
    for line in lines:
        content = content_of(line.text) if line.cites else frozenset()
        for source in line.cites:
            topics[source].told |= content
    return topics
