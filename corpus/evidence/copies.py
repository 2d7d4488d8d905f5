"""Telling when a source is the very article being checked, which is no evidence for itself."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice

from corpus.evidence import library
from corpus.evidence.records import Text, fingerprint
from corpus.links import link_keys
from corpus.models import Article, Project, Sentence

# The marks of a page's mobile and AMP editions, in the key of its URL.
_EDITION = re.compile(r"(?<=^url:)(?:m|mobile|amp)\.|(?<=\.)m\.|[/.]amp(?=/|$)|\?amp(?:=\w*)?$")
SENTENCES_LOOKED_UP = 5


class Original:
    def __init__(self, article: Article, project: Project | None = None) -> None:
        self._article, self._project = article, project or article.project
        self._addresses = _addresses(article.url)
        self._sentences = _fingerprints(article.pk, article.digest)
        self._words = "".join(self._sentences)
        self._judged: dict[Text, bool] = {}

    def is_copied_by(self, source: Text) -> bool:
        if source not in self._judged:
            is_same_page = bool(self._addresses & _addresses(source.url))
            self._judged[source] = is_same_page or self._has_same_words(source)
        return self._judged[source]

    def _has_same_words(self, source: Text) -> bool:
        """Only exact wording counts: a sentence that differs by one number is prime evidence."""
        # Whatever states a lone claim supports it.
        if len(self._sentences) < 2:
            return False
        theirs = [fingerprint(sentence) for sentence in source.sentences]
        if _mostly_within(theirs, self._words, 2):
            return True
        if _mostly_within(self._sentences, "".join(theirs), 2):
            return True
        # One shared sentence is a quotation, unless it is a piece of a copy.
        return _mostly_within(theirs, self._words) and (not source.is_stored or self._is_in_library)

    @cached_property
    def _is_in_library(self) -> bool:
        """Whether the library holds most of its longest sentences, as when each is a row."""
        body = self._article.sentences.filter(kind=Sentence.Kind.BODY)
        texts = sorted(body.values_list("text", flat=True), key=len)[-SENTENCES_LOOKED_UP:]
        held = sum(
            any(
                fingerprint(hit.passage) == fingerprint(text)
                for hit in islice(library.search(self._project, text), 10)
            )
            for text in texts
        )
        return held > max(1, len(texts) / 2)


@lru_cache(maxsize=8)
def _fingerprints(article_id: int, digest: str) -> tuple[str, ...]:
    """Read once for all of an article's claims. The digest tells apart two that had one id."""
    sentences = Sentence.objects.filter(article=article_id).exclude(kind=Sentence.Kind.REFERENCE)
    return tuple(map(fingerprint, sentences.values_list("text", flat=True)))


def _mostly_within(sentences: Sequence[str], words: str, at_least: int = 1) -> bool:
    found = [sentence for sentence in sentences if sentence and sentence in words]
    return len(found) >= at_least and 2 * sum(map(len, found)) > sum(map(len, sentences))


def _addresses(url: str) -> set[str]:
    return {_EDITION.sub("", key) for key in link_keys(url)} if url else set()
