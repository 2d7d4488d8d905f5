"""Claims that cite nothing, taken through each stage without any model."""

from annotations.items.claims import detection_items, whole_sentence
from annotations.items.searches import record_evidence, record_retrieval
from annotations.models import Search, Verdict
from corpus.articles import store_article
from corpus.drafts import ArticleDraft, SentenceDraft
from corpus.models import Passage
from tests.support.builders import ratings, suggest

CLAIM = "The Orrin glacier has lost half of its ice since 1990."
SOURCE = "https://survey.example/orrin"
STORY = ("What a morning it was.", CLAIM, "We walked home.")
EVIDENCE = (
    "Since 1990 the Orrin glacier has lost half of its ice.",
    "The Orrin glacier feeds two rivers.",
)


def make_story(project, sentences=STORY, *, claims="uncited", url=""):
    draft = ArticleDraft(tuple(map(SentenceDraft, sentences)), title="High valley", url=url)
    return store_article(project, draft, claims=claims)[0]


def detect(article, text=CLAIM, *, is_claim=True):
    """The sentence's detection item, with the detector's word on it."""
    sentence = article.sentences.get(text=text)
    article.sentences.update(needs_detection=False)
    [item] = detection_items(article.project, [sentence.pk])
    claims = [whole_sentence(sentence)] if is_claim else []
    return suggest(item, {"claims": claims, "no_paper": False}, model="detector 1")


def verdict_of(item):
    return Verdict.objects.get(sentence=item.sentence_id, is_current=True)


def search_of(item):
    return Search.objects.get(claim=verdict_of(item).claim)


def find_evidence(item, texts=EVIDENCE, *, failures=(), scores=None, contribution=0.0, url=SOURCE):
    """The rating item of the sentence's claim, with `scores` as the model's."""
    passages = Passage.objects.bulk_create(
        Passage(
            project=item.project,
            text=text,
            source_title="Valley survey",
            source_url=url,
            retrieved_at="2024-03-05T10:00:00Z",
        )
        for text in texts
    )
    record_retrieval(search_of(item), passages, failures, was_answered=True)
    record_evidence("selector 1", [(search_of(item), passages)])
    rating = verdict_of(item).item
    return suggest(rating, ratings(*scores) | {"contribution": contribution}) if scores else rating
