from itertools import count

import pytest

from corpus.articles import store_article
from corpus.drafts import ArticleDraft, Link, SentenceDraft
from corpus.models import Citation
from corpus.signals import citations_changed
from tests.support.replay import server, services

__all__ = ["server", "services"]


@pytest.fixture
def cite(project):
    """Store a story that cites each URL, and return its citations."""
    stories = count(1)

    def store(*urls, into=project):
        story = next(stories)
        sentences = tuple(
            SentenceDraft(f"Tea helps, says story {story}.", (Link(4, 9, url),)) for url in urls
        )
        article, _ = store_article(into, ArticleDraft(sentences), every_link_cites=True)
        return list(Citation.objects.filter(sentence__article=article))

    return store


@pytest.fixture
def announced(transactional_db):
    """The ids in each `citations_changed` signal."""
    heard = []

    def listen(citation_ids, **_):
        heard.append(list(citation_ids))

    citations_changed.connect(listen)
    yield heard
    citations_changed.disconnect(listen)
