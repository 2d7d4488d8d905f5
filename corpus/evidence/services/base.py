"""What the outside search services have in common."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar, TypeVar

from django.conf import settings

from corpus import limits
from corpus.evidence.credible import credible_sources, is_credible
from corpus.evidence.files import sentences_in
from corpus.evidence.records import Hit, Text
from corpus.http import Client, FetchError, UnavailableError
from corpus.models import EvidenceSource
from corpus.services.base import Record, load_json, parsed, plain_text
from corpus.text import storable

T = TypeVar("T")

# Brave's limits, which are the tightest.
MAX_QUERY_WORDS = 50
MAX_QUERY_CHARACTERS = 400

_ELLIPSIS = re.compile(r"\.{3,}|…")
_DATELINE = re.compile(
    r"(?:[A-Z][a-z]{2,8}\.? \d{1,2}, \d{4}|\d{1,2} [A-Z][a-z]{2,8} \d{4}|\d+ [a-z]+ ago)"
    r" ?(?:\.{3}|[…·—-]) "
)
# Search engines take these for operators, such as `site:`, `-word` and SearXNG's `!engine`.
_OPERATOR = re.compile(r"[\"“”:|]|(?<!\S)[-+!<?~*]+")


class SearchService(ABC):
    source: ClassVar[EvidenceSource]
    # The settings that it cannot do without. The first is its address.
    needs: ClassVar[tuple[str, ...]]
    # What to do about a reply with one of these statuses.
    remedies: ClassVar[Mapping[int | None, str]] = {}
    # What to know before turning it on.
    caution: ClassVar[str] = ""

    @property
    def name(self) -> str:
        return self.source.label

    @property
    def base_url(self) -> str:
        return str(getattr(settings, self.needs[0]))

    @property
    def per_second(self) -> float:
        return 1

    @property
    def headers(self) -> dict[str, str]:
        return {}

    @property
    def lacking(self) -> str:
        """What must be set before it can be used, if anything."""
        unset = [f"FACTCHECK_{name}" for name in self.needs if not getattr(settings, name)]
        return f"Set {' and '.join(unset)}." if unset else ""

    @abstractmethod
    def search(self, claim: str) -> list[Hit]:
        """Passages for a claim, best first. Raises FetchError, and never hides a failure."""

    def get(self, url: str, parse: Callable[[Record], T], params: Mapping[str, str]) -> T:
        client = Client(
            self.name,
            self.base_url,
            self.per_second,
            limits.MAX_REPLY_BYTES,
            rests=True,
            headers=self.headers,
        )
        try:
            return client.get(
                url, lambda reply: parsed(reply.body, lambda body: parse(load_json(body))), params
            )
        except FetchError as error:
            advice = "Try again later, or check" if isinstance(error, UnavailableError) else "Check"
            remedy = self.remedies.get(error.status, f"{advice} FACTCHECK_{self.needs[0]}.")
            raise type(error)(f"{error} {remedy}", error.status) from None


class WebSearch(SearchService):
    """A search of the whole web. Each result from a credible source gives its snippet."""

    @abstractmethod
    def results(self, query: str) -> Iterable[Hit]: ...

    def search(self, claim: str) -> list[Hit]:
        words = _OPERATOR.sub(" ", storable(claim)).split()[:MAX_QUERY_WORDS]
        if not words:
            return []
        sources = credible_sources()
        found = self.results(" ".join(words)[:MAX_QUERY_CHARACTERS])
        return [hit for hit in found if hit.passage and is_credible(hit.source.url, sources)]


def web_result(url: str, title: str | None, snippet: str | None) -> Hit:
    text = plain_text(snippet)[: limits.MAX_SENTENCE_CHARACTERS]
    if dateline := _DATELINE.match(text):
        text = text[dateline.end() :]
    pieces = tuple(each for part in _ELLIPSIS.split(text) for each in sentences_in(part))
    return Hit(text, Text(pieces, plain_text(title), storable(url)))
