"""A published story with a supported claim, and the notices that its paper gets later."""

from dataclasses import replace

from django.utils import timezone

from annotations.models import Verdict
from corpus.articles import store_article
from corpus.drafts import ArticleDraft, Link, SentenceDraft
from corpus.models import Paper
from corpus.notices.asking import ask_for_notices
from tests.support.builders import rating_item, ratings, span_items, spans, suggest
from tests.support.records import Record

TEA = Record(pmid="11", doi="10.5555/tea")
LINK = f"https://pubmed.ncbi.nlm.nih.gov/{TEA.pmid}/"
CLAIM = "Tea drinkers sleep longer"
RETRACTION, REINSTATEMENT = ("retraction", 2030), ("reinstatement", 2031)


def write_story(project, title="Tea at night", *, url=LINK, by=None):
    text = f"{CLAIM}, a study found, says {title}"
    start = text.index("a study")
    draft = ArticleDraft((SentenceDraft(text, (Link(start, start + 7, url),)),), title=title)
    return store_article(project, draft, added_by=by)[0]


def find_supported(article):
    """What the models would do, once its abstract is there."""
    [item] = span_items(article)
    suggest(rating_item(suggest(item, spans(item, CLAIM))), ratings(1, 5), confidence=0.99)
    return article


def warnings_on(article):
    verdicts = Verdict.objects.filter(sentence__article=article, is_current=True)
    return [flag["detail"] for verdict in verdicts for flag in verdict.flags]


def publish_notices(services, *updates, record=TEA):
    """Only Crossref knows of them, and a day has passed."""
    services.crossref.records = [replace(record, updates=updates)]
    Paper.objects.update(notices_due_at=timezone.now())
    ask_for_notices.enqueue()
