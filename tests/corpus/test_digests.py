"""Digests are stored, so a release that wrote them differently would store everything twice."""

from hashlib import sha256

from corpus.articles import store_article
from corpus.drafts import ArticleDraft, PaperDraft, PassageDraft, SentenceDraft
from corpus.evidence.records import digest
from corpus.papers import save_papers


def hashed(text):
    return sha256(text.encode()).hexdigest()


def test_an_article_keeps_its_digest_and_story(project):
    draft = ArticleDraft(tuple(map(SentenceDraft, "abé")), title="Tea")
    article, _ = store_article(project, draft)
    assert article.digest == hashed(r'[["a", []], ["b", []], ["\u00e9", []]]')
    assert article.story == "title:" + hashed('"Tea"')


def test_a_paper_keeps_its_digest_and_key(project):
    [paper] = save_papers(project.pk, [PaperDraft("Tea", (PassageDraft("a"),))])
    assert paper.abstracts.get().digest == hashed('["a"]')
    assert paper.keys.get().key == "text:" + hashed('["Tea", "a"]')


def test_evidence_keeps_its_digest():
    assert digest("whole", "a") == hashed('["whole", "a"]')
