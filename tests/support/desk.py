"""Versions of a story, checked by the real pipeline with models that go by keyword."""

import re

from annotations.items.claims import whole_sentence
from annotations.models import Verdict
from corpus.articles import store_article
from corpus.drafts import PaperDraft, PassageDraft
from corpus.library import add_papers
from corpus.reading import read_article
from tests.support.builders import ratings, suggest
from verification.pipeline import steps

ABSTRACTS = {
    "oats": ("Oats and leg cramp", "We followed 200 runners.", "Oats eased leg cramp in runners."),
    "tea": ("Tea and gout", "We followed 900 adults.", "Tea lowered gout attacks in adults."),
}
OATS = "Oats always ease leg cramp in runners, [a trial](oats) found."
FIXED_OATS = "Oats ease leg cramp in runners, [a trial](oats) found."
TEA = "Tea lowers gout attacks in adults, [a study](tea) found."


def markdown(*paragraphs):
    return re.sub(r"\]\((\w+)\)", r"](https://doi.org/10.5555/\1)", "\n\n".join(paragraphs))


class Desk:
    """A sentence that says “always” is unsupported, and any other is supported."""

    def __init__(self, project, monkeypatch, committing):
        self.project, self.committing = project, committing
        papers = [
            PaperDraft(doi=f"10.5555/{name}", title=title, passages=tuple(map(PassageDraft, texts)))
            for name, (title, *texts) in ABSTRACTS.items()
        ]
        add_papers(project, papers)
        monkeypatch.setattr(steps, "find_claims", _find_claims)
        monkeypatch.setattr(steps, "_rate", _rate)

    def store(self, *paragraphs, **options):
        with self.committing():
            return store_article(self.project, read_article(markdown(*paragraphs)), **options)[0]

    def check(self, *paragraphs, **options):
        article = self.store(*paragraphs, **options)
        self.work()
        return article

    def work(self):
        list(steps.run_steps(self.project, lambda progress: None))


def verdict_on(article, words):
    standing = Verdict.objects.filter(sentence__article=article, is_current=True)
    return standing.with_review_cause().get(sentence__text__contains=words)


def _find_claims(citations, predict):
    claims = (whole_sentence(each.sentence) for each in citations)
    return [({"claims": [claim], "no_paper": False}, 0.99) for claim in claims]


def _rate(project, items, models):
    def store(_):
        for item in items:
            score = 1 if "always" in item.sentence.text else 5
            suggest(item, ratings(*[1] * (len(item.passages) - 1), score), confidence=0.99)

    return store
