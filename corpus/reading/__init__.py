"""From a page, a paste or a file to sentences with their links."""

from corpus.reading.abstracts import abstract_passages
from corpus.reading.articles import read_article, read_source, read_url
from corpus.reading.sentences import split_sentences

__all__ = [
    "abstract_passages",
    "read_article",
    "read_source",
    "read_url",
    "split_sentences",
]
