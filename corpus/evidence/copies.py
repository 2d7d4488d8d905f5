"""Telling when a source is the very article being checked, which is no evidence for itself."""

import re

from corpus.evidence.records import Text, wording
from corpus.links import link_keys
from corpus.models import Article, Sentence

# The marks of a page's mobile and AMP editions, in the key of its URL.
_EDITION = re.compile(r"(?<=^url:)(?:m|mobile|amp)\.|(?<=\.)m\.|[/.]amp(?=/|$)|\?amp(?:=\w*)?$")


class Original:
    def __init__(self, article: Article) -> None:
        self._addresses = _addresses(article.url)
        sentences = article.sentences.exclude(kind=Sentence.Kind.REFERENCE)
        self._sentences = [wording(text) for text in sentences.values_list("text", flat=True)]
        self._words = "".join(self._sentences)
        self._judged: dict[Text, bool] = {}

    def is_copied_by(self, source: Text) -> bool:
        if source not in self._judged:
            is_same_page = bool(self._addresses & _addresses(source.url))
            self._judged[source] = is_same_page or self._has_same_words(source)
        return self._judged[source]

    def _has_same_words(self, source: Text) -> bool:
        """Only exact wording counts: a sentence that differs by one number is prime evidence."""
        theirs = [wording(sentence) for sentence in source.sentences]
        if _mostly_within(theirs, self._words):
            return True
        # A lone claim that a longer source also states is supported by it, not copied.
        return len(self._sentences) > 1 and _mostly_within(self._sentences, "".join(theirs), 2)


def _mostly_within(sentences: list[str], words: str, at_least: int = 1) -> bool:
    found = [sentence for sentence in sentences if sentence and sentence in words]
    return len(found) >= at_least and 2 * sum(map(len, found)) > sum(map(len, sentences))


def _addresses(url: str) -> set[str]:
    return {_EDITION.sub("", key) for key in link_keys(url)} if url else set()
