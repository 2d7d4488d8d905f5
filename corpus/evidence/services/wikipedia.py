"""Wikipedia's search gives fragments, so its best pages are read and their sentences ranked."""

import re
from urllib.parse import urlsplit

from django.conf import settings
from django.core.cache import cache

from corpus.evidence.files import sentences_in, wikipedia_url
from corpus.evidence.records import Hit, Text, digest
from corpus.evidence.services.base import SearchService
from corpus.models import EvidenceSource
from corpus.services.base import Record
from corpus.text import one_line
from ml.bm25 import Index, keywords

PAGES = 3
MAX_HITS = 50
MAX_QUERY_CHARACTERS = 300
# The claims of one article mostly lead to the same few pages.
KEEP_PAGES_SECONDS = 3600

_HEADING = re.compile(r"^=+ .* =+$", re.MULTILINE)
_APPENDIX = re.compile(
    r"^== (?:See also|References|Notes|Further reading|External links) ==$", re.MULTILINE
)
_WHOLE_SENTENCE = re.compile(r"(?:\S+ ){3,}\S*[.!?][\"”’)]*")


class Wikipedia(SearchService):
    source = EvidenceSource.WIKIPEDIA
    needs = ("WIKIPEDIA_URL",)
    remedies = dict.fromkeys(
        [403, 429], "Try again later. With FACTCHECK_CONTACT_EMAIL set, it allows many more."
    )

    @property
    def is_slowed(self) -> bool:
        """Wikimedia allows 200 requests a minute to those who give a contact, and others 10."""
        return ".wikipedia.org" in urlsplit(self.base_url).netloc and not settings.CONTACT_EMAIL

    @property
    def per_second(self) -> float:
        return 10 / 60 if self.is_slowed else 3

    def search(self, claim: str) -> list[Hit]:
        index, hits = Index(), []
        for page in map(self._page, self._titles(claim)):
            index.add(page.sentences, page.title)
            hits += [Hit(sentence, page) for sentence in page.sentences]
        return [hits[number] for number, _ in index.search(claim, MAX_HITS)]

    def _titles(self, claim: str) -> list[str]:
        """Pages with all of the claim's words or, since a long claim often has none, with any."""
        words = list(dict.fromkeys(keywords(claim)))
        while len(" OR ".join(words)) > MAX_QUERY_CHARACTERS:
            words.pop()
        for query in filter(None, dict.fromkeys([" ".join(words), " OR ".join(words)])):
            params = {"list": "search", "srsearch": query, "srlimit": str(PAGES)}
            if titles := self.get(self.base_url, _titles_in, _query(params)):
                return titles[:PAGES]
        return []

    def _page(self, title: str) -> Text:
        key = digest("wikipedia", self.base_url, title)
        if (sentences := cache.get(key)) is None:
            params = {"prop": "extracts", "explaintext": "1", "redirects": "1", "titles": title}
            sentences = self.get(self.base_url, _sentences_of_page, _query(params))
            cache.set(key, sentences, KEEP_PAGES_SECONDS)
        return Text(sentences, title, wikipedia_url(title))


def _query(params: dict[str, str]) -> dict[str, str]:
    return {"action": "query", "format": "json", **params}


def _titles_in(reply: Record) -> list[str]:
    return [one_line(each["title"]) for each in reply["query"]["search"]]


def _sentences_of_page(reply: Record) -> tuple[str, ...]:
    _, page = reply["query"]["pages"].popitem()
    if "missing" in page:
        return ()
    prose = _HEADING.sub("", _APPENDIX.split(page["extract"])[0])
    sentences = (each for line in prose.splitlines() for each in sentences_in(line))
    return tuple(filter(_WHOLE_SENTENCE.fullmatch, sentences))
